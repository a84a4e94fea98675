"""railwear init"""

from pathlib import Path
from typing import Annotated

import typer

from railwear.files.shipped import workflow_folder

_STARTING_FOLDERS = ("config", "workflow/profiles")


def init(folder: Annotated[Path, typer.Argument(help="The project's folder. Files that it has are kept.")]) -> None:
    """Start a project: the default config, example cases, a route template and a cluster profile.

    Example: railwear init demo && cd demo && railwear run
    """
    from railwear.files.atomic import replacing

    root = workflow_folder()
    for source in sorted(path for name in _STARTING_FOLDERS for path in (root / name).rglob("*") if path.is_file()):
        target = folder / source.relative_to(root)
        if target.exists() or target.is_symlink():
            typer.echo(f"kept   {target}")
            continue
        with replacing(target) as temporary:
            temporary.write_bytes(source.read_bytes())  # not its permissions: the install may be read-only
        typer.echo(f"wrote  {target}")
    typer.echo(f"The studies are in {folder / 'config' / 'config.yaml'}. In the project's folder, type: railwear run")
