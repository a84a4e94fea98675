"""The workflow that is shipped with the package."""

from pathlib import Path

from railwear.files.fingerprint import PACKAGE


def workflow_folder() -> Path:
    """Where the Snakefile is: inside an installed package, or at the top of a checkout."""
    shipped = PACKAGE / "shipped"
    return shipped if shipped.is_dir() else PACKAGE.parents[1]
