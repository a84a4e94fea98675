import shlex
from importlib.util import find_spec

import yaml
from snakemake.settings.types import DeploymentMethod

from railwear.files.atomic import replacing
from railwear.files.fingerprint import PACKAGE


def conda_environment():
    """envs/railwear.yaml with the pins written out, since Snakemake copies that file away from them.

    Its Python is this one's, because jobs take railwear itself from this installation.
    """
    source = Path(workflow.basedir) / "envs" / "railwear.yaml"
    if DeploymentMethod.CONDA not in workflow.deployment_settings.deployment_method:
        return str(source)
    pins = source.with_name("requirements.txt").read_text().split()
    if find_spec("ifcopenshell"):
        pins += source.with_name("ifc.txt").read_text().split()
    python = f"python={sys.version_info.major}.{sys.version_info.minor}"
    environment = yaml.safe_load(source.read_text()) | {"dependencies": [python, "pip", {"pip": pins}]}
    path = Path(".snakemake/railwear.yaml").absolute()
    with replacing(path) as temporary:
        temporary.write_text(yaml.safe_dump(environment))
    if PACKAGE.parent.name != "site-packages":  # Snakemake passes only that folder on
        os.environ.update(PYTHONPATH=str(PACKAGE.parent))
    return str(path)


ENVIRONMENT = conda_environment()

# Snakemake starts scripts and cluster jobs with sys.executable, unquoted, and has no setting for another interpreter.
# A path that holds a space is therefore found through PATH.
if shlex.quote(sys.executable) != sys.executable:
    os.environ.update(PATH=os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()]))
    sys.executable = os.path.basename(sys.executable)
