"""Has the accurate model's encoder read much text, and keeps its readings for a student.

The same command goes on after a kill.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from spacy_jointcoref.model.bundled import bundled_model
from spacy_jointcoref.model.model import CorefModel
from spacy_jointcoref.model.storage import load_model
from spacy_jointcoref.model.weight_names import ACCURATE

from ..command import CORPUS, PARSES, TRAINING, run
from ..data import model_labelled, unlabelled
from ..data.downloads import required_data
from ..data.make_corpus import read_about
from ..data.parsing import load, load_base, parse
from .encoders import use_folder
from .schedules import schedule
from .student.lessons import lesson_of, save_lesson

LESSONS = TRAINING / "lessons"
LABELLED = (
    "written", "corrected", "ontogum", "gap", "tne", "litbank", "craft", "redocred", "winogrande",
    "canard", "renamed", "excerpts", "lower_case",
)  # fmt: skip
# Of each kind of unlabelled text, about so many tokens.
UNLABELLED = {
    "oanc-books": 330_000, "oanc-media": 80_000, "site-policy": 30_000, "chat": 70_000,
    "winogrande-rest": 70_000, "oanc-science": 310_000, "oanc-travel": 600_000,
    "oanc-reports": 800_000, "litbank-novels": 1_100_000,
}  # fmt: skip
_CHARACTERS_A_TOKEN = 5


def main(data: str, encoder: str) -> None:
    base, teacher = load_base(read_about()["base"]), load_model(bundled_model(ACCURATE))
    use_folder(teacher, encoder)
    for name in LABELLED:
        label(teacher, name, load(CORPUS / f"train/{name}.spacy", base.vocab), LESSONS)
    for name, docs in parsed_passages(required_data(data), base, UNLABELLED):
        label(teacher, name, docs, LESSONS)


def parsed_passages(
    data: Path, base: Language, tokens: Mapping[str, int]
) -> Iterator[tuple[str, list[Doc]]]:
    avoided = model_labelled.origins_of_dev(data)
    for name, wanted in tokens.items():
        items, left = [], wanted * _CHARACTERS_A_TOKEN
        for item in unlabelled.passages(data, name, avoided):
            if (left := left - len(item.text)) > 0:
                items.append(item)
        yield name, parse(items, base, PARSES, name)


def label(teacher: CorefModel, name: str, docs: list[Doc], folder: Path) -> None:
    """One file for each step of the student's training."""
    (folder / name).mkdir(parents=True, exist_ok=True)
    steps = schedule({name: docs}, {name: 1})
    for number, own in enumerate(tqdm(steps, f"Labelling {name}", mininterval=30)):
        if not (file := folder / name / f"{number}.npz").exists():
            save_lesson(file, lesson_of(teacher, own), own)


if __name__ == "__main__":
    run(main, data="", encoder="")
