import pytest

from spacy_jointcoref.books.characters import find_characters
from spacy_jointcoref.english.rules.known_names import KnownNames
from spacy_jointcoref.results.entity import find_entities


@pytest.fixture
def cast_of(annotate):
    """The rows for a marked text, in which the entities that begin with `speakers` speak."""

    def rows(marked, speakers=()):
        doc = annotate(marked)
        speaking = {e: e.name for e in find_entities(doc, True) if e.mentions[0].text in speakers}
        cast = find_characters(doc, speaking, (), lambda offset: " in chapter 1")
        # It refuses a table in which two rows share a spelling.
        KnownNames([{"name": one.name, "aliases": one.aliases} for one in cast])
        return [
            (c.name, c.aliases, c.gender, sum(len(e.mentions) for e in c.entities)) for c in cast
        ]

    return rows


def test_people_are_listed_with_their_names_alone(cast_of):
    assert cast_of(
        "{Tom Reed|t} read {Byron|b} in {London|l}, and {he|t} liked {it|l}. {Mary Lane|m} came. "
        "{The girl|m} sat. {Mary|m} said {she|m} was cold."
    ) == [("Mary Lane", ["Mary"], "feminine", 4), ("Tom Reed", [], "masculine", 2)]


def test_entities_of_one_name_are_one_character(cast_of):
    marked = "{Mary Lane|a} came, and {Mary|a} sat. {Mary|a} rose. {Mary|b} said {she|b} was cold."
    assert cast_of(marked) == [("Mary Lane", ["Mary"], "feminine", 5)]


def test_a_name_that_two_share_is_the_alias_of_neither(cast_of):
    rows = cast_of(
        "{Anne Lane|a} met {Jane Lane|j}. {Anne Lane|a} sat, and {Jane Lane|j} rose. "
        "{Miss Lane|a} smiled. {Miss Lane|j} frowned."
    )
    assert [row[:2] for row in rows] == [("Anne Lane", []), ("Jane Lane", [])]


def test_a_title_alone_is_no_alias(cast_of):
    marked = "{Madame Lane|a} wept. {Madame Lane|a} saw {Mrs.|b} and {her|b} dog. {Madame|a} sat."
    assert [row[:2] for row in cast_of(marked)] == [("Madame Lane", [])]


def test_a_name_that_strays_in_once_is_no_alias_of_a_main_character(cast_of):
    marked = "{Ida|a} sat. " * 60 + "{Ida Wren|a} rose. {Elspeth|a} left."
    assert cast_of(marked)[0][:2] == ("Ida", ["Ida Wren"])


def test_unnamed_speakers_get_names_that_no_text_has(cast_of):
    rows = cast_of(
        "{I|i} saw {the porter|p}. {He|p} saw {me|i}. Then {the porter|q} came, and {she|s} left.",
        speakers=("I", "the porter", "she"),
    )
    assert [row[0] for row in rows] == [
        "the narrator (unnamed)",
        "the porter (unnamed in chapter 1)",
    ]


def test_namesakes_who_mostly_go_by_their_surname_stay_apart(cast_of):
    rows = cast_of(
        "{Hugh Baird|h} came. {Baird|h} sat. {Baird|h} left. "
        "{Owen Baird|o} came. {Baird|o} sat. {Baird|o} left."
    )
    assert [row[:2] for row in rows] == [("Hugh Baird", []), ("Owen Baird", [])]


def test_a_name_holds_no_control_character(cast_of):
    ((name, *_),) = cast_of("{Mary\x01 Lane|m} said {she|m} was cold.", speakers=("Mary\x01 Lane",))
    assert name.isprintable() and "Lane" in name


def test_a_role_outlasts_its_chapter_and_a_man_does_not(annotate):
    doc = annotate(
        "I met {the porter|a} and {the man|b}. {The porter|c} met {the man|d}. I saw {the other|e}."
    )
    speakers = {entity: entity.name for entity in find_entities(doc, True)}
    cast = find_characters(doc, speakers, (), lambda offset: f" in chapter {1 + (offset > 25)}")
    assert [(one.name, len(one.entities)) for one in cast] == [
        ("the porter (unnamed in chapter 1)", 2),
        ("the man (unnamed in chapter 1)", 1),
        ("the man (unnamed in chapter 2)", 1),
    ]


def test_forms_of_address_and_oaths_are_no_characters(cast_of):
    assert not cast_of("We asked {Father|f}, and {he|f} thanked {Lord God|g} for {his|g} mercy.")
