"""Makes en_core_web_sm importable: an installed copy, else conda-forge's, else spaCy's download."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

from .command import run

BASE = "en_core_web_sm"


def main(outer: str) -> None:
    """`outer` is the Python that made this environment, which may have the pipeline already."""
    if find_spec(BASE) or _copy_from_python(outer) or _copy_from_conda_forge():
        return
    if subprocess.run([sys.executable, "-m", "spacy", "download", BASE]).returncode:
        sys.exit(f"Error: {BASE} could not be downloaded. Install it, or install micromamba.")


def _copy_from_python(python: str) -> bool:
    locate = f"import importlib.util as u; print(u.find_spec({BASE!r}).origin)"
    found = subprocess.run([python, "-c", locate], capture_output=True, text=True)
    return not found.returncode and _copy_from(Path(found.stdout.strip()).parent.parent)


def _copy_from_conda_forge() -> bool:
    if not shutil.which("micromamba"):
        return False
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder, "base")
        command = ["micromamba", "create", "--quiet", "--yes", "--no-deps", "--prefix", str(prefix)]
        made = subprocess.run([*command, "--channel", "conda-forge", f"spacy-model-{BASE}=3.8"])
        records = [] if made.returncode else list(prefix.rglob(f"{BASE}-*.dist-info"))
        return bool(records) and _copy_from(records[0].parent)


def _copy_from(packages: Path) -> bool:
    records = list(packages.glob(f"{BASE}-3.8.*.dist-info"))
    for folder in [packages / BASE, *records] if records else ():
        shutil.copytree(
            folder, Path(sysconfig.get_path("purelib"), folder.name), dirs_exist_ok=True
        )
    return bool(records)


if __name__ == "__main__":
    run(main, outer="python3")
