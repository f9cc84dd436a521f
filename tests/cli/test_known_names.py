import json
from pathlib import Path

import pytest

from spacy_jointcoref.batch.known_names import read_known_names
from spacy_jointcoref.errors import FormatError
from spacy_jointcoref.files.source import Source

NAMES = [
    {"name": "Zoë Ray", "aliases": ["Zo", "Dr Ray"], "gender": "feminine"},
    {"name": "Acme, Inc.", "aliases": [], "number": "singular"},
]
TABLE = 'name,aliases,gender,number\nZoë Ray,Zo; Dr Ray,feminine,\n"Acme, Inc.",,,singular\n'


def read(content, notes=None):
    content = content.encode() if isinstance(content, str) else content
    return read_known_names(
        Source(Path("names"), [].append if notes is None else notes.append, content=content)
    )


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(NAMES, indent=2),
        "\n".join(map(json.dumps, NAMES)),
        TABLE,
        TABLE.replace("ë R", "ë\xa0R"),
        TABLE.replace("\n", "\r\n").encode("cp1252"),
        "sep=,\nCast list,,,\n\n" + TABLE + ",,,\n",
        'Name;Aliases;Gender;Number\nZoë Ray;"Zo, Dr Ray";F;\nAcme, Inc.;;;sg',
        "number\tname\talias 1\talias 2\tgender\tnotes\n\tZoë Ray\tZo\tDr Ray\tFemale\tlead\n"
        "Singular\tAcme, Inc.".encode("utf-16"),
    ],
)
def test_every_form_gives_the_same_names(content):
    assert read(content) == NAMES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE.replace("feminine", "blue"), "row 2: 'blue' is no gender"),
        (TABLE.replace("Zoë Ray", ""), "row 2: this entry has no name"),
        (TABLE.replace("singular", "singular,more"), "row 3: the row has 5 cells"),
        (TABLE.replace("Zo;", '"Zo;'), "quotation marks"),
        ("Ann,Annie\n", "no column is called 'name'"),
        ('{"Ann": ["Annie"]}', "Give it a 'name'"),
        ("name\n", "lists no names"),
    ],
)
def test_a_bad_file_names_the_cause(content, message):
    with pytest.raises(FormatError, match=message):
        read(content)


@pytest.mark.parametrize("guard", ["'", ""])
def test_a_books_cast_after_a_spreadsheet_has_saved_it(guard):
    rows = [
        "name;aliases;gender;mentions;quotations",
        f'{guard}@Ann;"{guard}-Annie; Miss Lee";feminine;1.204;3',
        "'Arry;Harry, Jr.;;2;0",
    ]
    notes = []
    assert read("\r\n".join(rows).encode("utf-8-sig"), notes) == [
        {"name": "@Ann", "aliases": ["-Annie", "Miss Lee"], "gender": "feminine"},
        {"name": "'Arry", "aliases": ["Harry, Jr."]},
    ]
    assert notes == []


def test_the_sums_under_a_cast_are_no_name():
    assert [entry["name"] for entry in read("name,mentions\nAnn,3\nTotal,3\n")] == ["Ann"]
    assert [entry["name"] for entry in read("name\nShell\nTotal\n")] == ["Shell", "Total"]


def test_types_are_read_and_a_users_own_are_passed_over():
    notes = []
    names = read("name,Type\nAcme,Organisation\nIago,villain\nRome\n", notes)
    assert [entry.get("type") for entry in names] == ["organization", None, None]
    assert "ignored the types villain" in notes[0]


@pytest.mark.parametrize(
    ("cell", "aliases"),
    [
        ("Acme, Inc.", ["Acme, Inc."]),
        ("Acme, Inc., Acme, LLC, the Works", ["Acme, Inc.", "Acme, LLC", "the Works"]),
        ("Tom Hale, Jr", ["Tom Hale, Jr"]),
        ("Hale, Cole & Ray", ["Hale, Cole & Ray"]),
        ("Hale, Tom; Tommy", ["Hale, Tom", "Tommy"]),
    ],
)
def test_a_comma_within_an_alias(cell, aliases):
    assert read(f'name,aliases\nAcme Works,"{cell}"\n')[0]["aliases"] == aliases
    assert read(json.dumps({"name": "Acme Works", "aliases": cell}))[0]["aliases"] == aliases
