import pytest

from spacy_jointcoref.books.characters import Character
from spacy_jointcoref.books.corrections import correct_cast, news_in, read_corrections
from spacy_jointcoref.errors import ConstraintError

TEXT = "Ida Wren, Ida and Miss Wren met Kit, the Captain, Mrs. Orde and Birdie."
NARRATOR = "the narrator (unnamed)"


def found():
    return [
        Character("Ida", ["Ida Wren", "Miss Wren"], "feminine", ["ida"]),
        Character("Kit", ["the Captain"], "masculine", ["kit"]),
        Character("Mrs. Orde", [], "feminine", ["orde"]),
        Character(NARRATOR, [], "unknown", ["narrator"]),
    ]


def edited(edits):
    """The rows of cast.csv, with some changed and those that are None deleted."""
    rows = []
    for one in found():
        entry = {"name": one.name, "aliases": one.aliases}
        entry |= {"gender": one.gender} if one.gender != "unknown" else {}
        if (edit := edits.get(one.name, {})) is not None:
            rows.append((entry | edit, {"found_as": one.name}))
    return read_corrections(rows)


@pytest.mark.parametrize(
    ("edits", "news"),
    [
        ({}, []),
        ({"Ida": {"name": "Ida Mary Wren"}, NARRATOR: {"name": "Lou", "gender": "feminine"}}, []),
        ({"Mrs. Orde": {"name": "Ida"}}, []),
        ({"Kit": {"gender": "feminine"}}, ["Kit"]),
        ({"Ida": {"aliases": ["Birdie"]}}, ["Ida"]),
        ({"Ida": {"aliases": []}, "Mrs. Orde": {"aliases": ["Miss Wren"]}}, ["Ida", "Mrs. Orde"]),
    ],
)
def test_the_resolver_hears_only_what_can_move_a_mention(edits, news):
    assert [entry["name"] for entry in news_in(edited(edits), found(), TEXT)] == news


@pytest.mark.parametrize(
    "edits",
    [
        {NARRATOR: {"name": "Mrs. Orde"}},
        {NARRATOR: None, "Mrs. Orde": {"aliases": [NARRATOR]}},
    ],
)
def test_rows_merge_by_their_name_or_by_an_alias(edits):
    *_, merged = correct_cast(found(), edited(edits))
    assert (merged.name, merged.aliases) == ("Mrs. Orde", [NARRATOR])
    assert merged.entities == ["orde", "narrator"]


def test_an_alias_that_was_taken_out_stays_out_and_a_plain_list_gains_aliases():
    assert correct_cast(found(), edited({"Kit": {"aliases": []}}))[1].aliases == []
    listed = correct_cast(found(), [{"name": "Ida Wren"}])[0]
    assert (listed.name, listed.aliases) == ("Ida Wren", ["Ida", "Miss Wren"])


def test_a_spelling_in_two_rows_is_refused():
    with pytest.raises(ConstraintError, match="'Miss Wren' names both"):
        edited({"Mrs. Orde": {"aliases": ["Miss Wren"]}})
