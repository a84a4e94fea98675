"""railwear run"""

import os
import sys
from contextlib import suppress
from pathlib import Path

from railwear.files.shipped import workflow_folder


def run() -> None:
    """Run the studies of config/config.yaml in this folder, on all cores. Further arguments go to Snakemake.

    Example: railwear run profile --cores 2
    """
    from platformdirs import user_cache_path

    with suppress(OSError):
        user_cache_path().mkdir(parents=True, exist_ok=True)
    if not os.access(user_cache_path(), os.W_OK):  # Snakemake does not start without a cache
        os.environ["XDG_CACHE_HOME"] = str(Path(".snakemake/cache").absolute())
    # The user's arguments come last and win. A switch ends ours, so that a study's name is no option's value.
    ours = ["--snakefile", str(workflow_folder() / "Snakefile"), "--cores=all", "--rerun-incomplete"]
    theirs = sys.argv[sys.argv.index("run") + 1 :]  # as typed: the parser would drop a `--`
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *ours, *theirs])
