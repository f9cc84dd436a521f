"""A MkDocs hook that adds the repository's files outside docs/ to the site.

Links are written for the repository, so those that cross the edge of docs/ are adjusted.
"""

from pathlib import Path
from typing import Any

from mkdocs.structure.files import File

ROOT = Path(__file__).resolve().parents[2]
OUTSIDE = ("CHANGELOG.md", "CONTRIBUTING.md", "LICENSE", "NOTICE", "examples/*.*")


def on_files(files: Any, config: Any) -> None:
    for pattern in OUTSIDE:
        for path in ROOT.glob(pattern):
            name = path.relative_to(ROOT).as_posix()
            files.append(File(name, str(ROOT), config.site_dir, config.use_directory_urls))


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    return markdown.replace("](docs/" if page.file.src_uri in OUTSIDE else "](../", "](")
