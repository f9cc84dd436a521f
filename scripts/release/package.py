"""Builds the wheel of the pipeline en_jointcoref_sm, in packages/."""

import shutil
from pathlib import Path

import build  # noqa: F401 (`spacy package` needs it, and would not name the extra)
from spacy.cli.package import package

from ..command import ROOT, run
from ..train.evaluate import trained_pipeline

PACKAGES = Path("packages")


def main() -> None:
    pipeline = trained_pipeline()
    # Of a pipeline's extra files, `spacy package` ships this one in the wheel's metadata.
    shutil.copy(ROOT / "NOTICE", pipeline / "LICENSES_SOURCES")
    PACKAGES.mkdir(exist_ok=True)
    package(pipeline, PACKAGES, create_sdist=False, create_wheel=True, force=True, silent=False)


if __name__ == "__main__":
    run(main)
