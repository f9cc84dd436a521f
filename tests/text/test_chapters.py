import pytest

from spacy_jointcoref.text.chapters import chapter_numbers
from spacy_jointcoref.text.tokens import Tokens


@pytest.mark.parametrize(
    ("opening", "is_new"),
    [
        ("CHAPTER II.\n\n", True),
        ("Chapter 12\n\n", True),
        ("## Chapter Three: The Storm\n\n", True),
        ("BOOK IV The Return ", True),
        ("PART TWO\n\n", True),
        ("Chapter 2 reviews the method. ", False),
        ("Book a room. ", False),
        ("See Chapter 2. ", False),
    ],
)
def test_only_a_heading_begins_a_chapter(base, opening, is_new):
    numbers = chapter_numbers(Tokens([base(f"Tom left.\n\n{opening}He slept.")]))
    assert (numbers[0], numbers[-1]) == (0, is_new)


@pytest.mark.parametrize(
    ("shape", "prose", "count"),
    [
        ("{}", "It rained.", 3),
        ("Part {}", "It rained.", 3),
        ("{}. The Mill", "She ran home.", 3),
        ("{}. Rent", "The tenant pays the rent.", 0),
        ("Part {}: Baking", "Warm the oven.", 0),
    ],
)
def test_a_story_begins_afresh_and_a_guide_does_not(base, shape, prose, count):
    text = "".join(f"{shape.format(number)}\n\n{prose}\n\n" for number in ("I", "II", "III"))
    assert chapter_numbers(Tokens([base.make_doc(text)]))[-1] == count


def test_the_next_doc_of_a_batch_changes_nothing(base):
    doc = base("Tom left.\n\nChapter 2")
    alone = chapter_numbers(Tokens([doc])).tolist()
    assert chapter_numbers(Tokens([doc, base("He slept.")])).tolist()[: len(alone)] == alone


def test_names_and_the_narrator_outlast_a_chapter(nlp, clusters):
    text = "I met Tom Reed. He smiled.\n\nCHAPTER II\n\nHe was a stranger. I missed Tom Reed."
    assert clusters(nlp(text)) == [["I", "I"], ["Tom Reed", "He", "Tom Reed"]]
