import csv
import io
import random
from pathlib import Path

import pytest

from spacy_jointcoref.errors import FormatError
from spacy_jointcoref.files.cells import guard_cell, unguard_cell
from spacy_jointcoref.files.source import RestUnread, Source
from spacy_jointcoref.files.tables import MissingColumn, read_table

ROWS = [{"id": "008", "text": 'Zoë said "Go",\nand left.'}, {"id": "9", "text": ""}]
TABLE = 'id,text\n008,"Zoë said ""Go"",\nand left."\n9,\n'


def read(content):
    content = content.encode() if isinstance(content, str) else content
    rows = read_table(Source(Path("t.csv"), [].append, content=content), "text")
    return [str(row) if isinstance(row, FormatError) else row.cells for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("cp1252"),
        'id\ttext\r\n008\t"Zoë said ""Go"",\nand left."\r\n9\t\r\n'.encode("utf-16"),
        'sep=;\nid;text\r008;"Zoë said ""Go"",\nand left."\r9;',
        'id, text \n008, "Zoë said ""Go"",\nand left."\n9, \n',
        'id,text,\n008,"Zoë said ""Go"",\nand left.",\n\n9,,\n,,\n',
        ',id,text\n,008,"Zoë said ""Go"",\nand left."\n,9,\n',
        '"Sales" report, 2024\n,\n' + TABLE,
        "Exported by,Ann\n" + TABLE,
        "Text,\n" + TABLE,
        TABLE.replace("\n9", "\n\ufeffid,text\n9"),
    ],
)
def test_every_form_gives_the_same_rows(content):
    assert read(content) == ROWS


def test_what_a_csv_writer_writes_is_read_back():
    rng = random.Random(0)
    parts = ["a", " ", ",", ";", "\t", "|", '"', "\n", "\r\n", "text", "é"]
    for _ in range(300):
        rows = [
            {"id": str(number), "text": "".join(rng.choices(parts, k=rng.randrange(8))), "by": "x"}
            for number in range(4)
        ]
        stream = io.StringIO()
        writer = csv.DictWriter(stream, rows[0], delimiter=rng.choice(",;\t|"))
        writer.writeheader()
        writer.writerows(rows)
        assert read(stream.getvalue()) == rows


def test_one_column_keeps_its_commas_and_its_empty_cells():
    texts = [row["Text"] for row in read('Text\nYes, I do; no.\n\n"a\nb"\n""\n\n')]
    assert texts == ["Yes, I do; no.", "", "a\nb", ""]


def test_a_row_of_group_names_above_the_header():
    assert read("Meta,Meta,Body\nid,by,text\n1,Ann,Hi\n") == [
        {"id": "1", "by": "Ann", "text": "Hi"}
    ]


def test_tabs_without_quoting():
    texts = ['"Go," she said.', '"Never closed', "Plain"]
    assert [
        row["text"] for row in read("id\ttext\n" + "".join(f"1\t{t}\n" for t in texts))
    ] == texts


def test_columns_without_a_name_of_their_own_are_kept():
    expected = {"": "0", "text": "a", "by": "b", "by_4": "c", "column_5": "d"}
    assert read(",text,by,by,\n0,a,b,c,d\n") == [expected]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"2,a, b", "row 3: the row has 3 cells, and the header has 2"),
        (b"2", "row 3: the row has 1 cell,"),
        (b'2,"never closed', "row 3: the quotation marks do not pair up"),
        (b'2,"a" b', "row 3: the quotation marks do not pair up"),
        (b"2,a\0", "line 3: this holds a NUL"),
    ],
)
def test_a_bad_row_is_named_and_costs_no_other(row, cause):
    first, error, *rest = read(b"id,text\n1,one\n" + row + b'\n3,three\n4,"four"\n')
    assert cause in error
    assert [row["text"] for row in (first, *rest)] == ["one", "three", "four"]


@pytest.mark.parametrize(
    "content", ["id;kind;body\n1;text;a, b\n", "Title\n\nid,kind,body\n1,a,b\n"]
)
def test_a_missing_column_lists_the_others(content):
    with pytest.raises(MissingColumn, match="The columns are 'id', 'kind', 'body'"):
        read(content)


def test_endless_stray_quotation_marks_are_refused_in_linear_time():
    with pytest.raises(RestUnread, match="stray quotation mark"):
        read("id,text\n" + 'a","b\n' * 5000)


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\n=1", "- Go"])
def test_a_formula_is_guarded(cell):
    assert (guard_cell(cell), unguard_cell("'" + cell)) == ("'" + cell, cell)


@pytest.mark.parametrize("cell", ["", "-", "-5", "+3,25", "-1.5e-3", "-12%", "008", "'Tis", "a=b"])
def test_numbers_and_words_are_left_alone(cell):
    assert guard_cell(cell) == unguard_cell(cell) == cell
