import csv
import gzip
import io
import random
import tracemalloc
from itertools import chain, repeat
from pathlib import Path

import pytest

from spacy_jointcoref.errors import FormatError
from spacy_jointcoref.files import rows
from spacy_jointcoref.files.cells import guard_cell, unguard_cell
from spacy_jointcoref.files.source import RestUnread, Source
from spacy_jointcoref.files.tables import MissingColumn, read_table

ROWS = [{"id": "008", "text": 'Zoë said "Go",\nand left.'}, {"id": "9", "text": ""}]
TABLE = 'id,text\n008,"Zoë said ""Go"",\nand left."\n9,\n'


def read(content, name="t.csv", **options):
    content = content.encode() if isinstance(content, str) else content
    found = read_table(Source(Path(name), [].append, content=content, **options), "text")
    return [str(row) if isinstance(row, FormatError) else row.cells for row in found]


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("cp1252"),
        'id\ttext\r\n008\t"Zoë said ""Go"",\nand left."\r\n9\t\r\n'.encode("utf-16"),
        'sep=;\nid;text\r008;"Zoë said ""Go"",\nand left."\r9;',
        'id, text \n008, "Zoë said ""Go"",\nand left."\n9, \n',
        TABLE.replace("\n9", "\r\r\n9") + "\n  \n",
        '"Sales" report, 2024\n,\n' + TABLE,
        "Exported by,Ann\nOn,3 May\n\n" + TABLE,
        "Exported by:,Ann\n" + TABLE,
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
        given = [
            {"id": str(number), "text": "".join(rng.choices(parts, k=rng.randrange(8))), "by": "x"}
            for number in range(4)
        ]
        stream = io.StringIO()
        writer = csv.DictWriter(stream, given[0], delimiter=rng.choice(",;\t|"))
        writer.writeheader()
        writer.writerows(given)
        assert read(stream.getvalue(), format="csv") == given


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


@pytest.mark.parametrize("middle", [[], ["Plain"], ["Plain", "More"]])
def test_quotation_marks_in_two_rows_of_tabs_join_no_rows(middle):
    texts = ['"It begins', *middle, 'and ends"', "Last"]
    for row in ("1\t{}\n", "{}\t1\n"):
        table = row.format("text").replace("1", "id") + "".join(map(row.format, texts))
        assert [each["text"] for each in read(table, "t.tsv")] == texts
    assert "ambiguous" in read("\n".join(["text", *texts]), "t.tsv")[0]


@pytest.mark.parametrize("middle", ["\tNo id", '2\tAn empty "" string'])
def test_an_odd_row_between_two_quotation_marks_joins_none(middle):
    assert len(read(f'id\ttext\n1\t"It begins\n{middle}\n3\tand ends"\n', "t.tsv")) == 3


def test_a_short_table_that_is_cut_off_gives_its_good_rows():
    packed = gzip.compress(b"text\nOne\nTwo\n") + gzip.compress(b"Three\n")[:5]
    found = read_table(Source(Path("t.csv.gz"), print, content=packed), "text")
    assert [next(found).cells["text"] for _ in range(2)] == ["One", "Two"]
    with pytest.raises(RestUnread):
        next(found)


def test_a_quoted_cell_between_tabs_may_hold_indented_lines():
    assert read('id\ttext\n1\t"One.\n\tTwo."\n', "t.tsv") == [{"id": "1", "text": "One.\n\tTwo."}]


def test_empty_rows_keep_their_places():
    assert [row["id"] for row in read("id,text\n1,a\n,\n\n4,d\n,\n\n")] == ["1", "", "", "4", ""]


def test_a_comma_and_a_space_in_a_title_change_no_cell():
    assert read('text,"Price, USD"\n a,  5\n') == [{"text": " a", "Price, USD": "  5"}]


@pytest.mark.parametrize("length", [10, 100])
def test_a_very_wide_header(length):
    titles = [f"{number:m>{length}}" for number in range(12_000)]
    (row,) = read(",".join([*titles, "text"]) + "\n" + "0," * 12_000 + "Hi\n")
    assert (len(row), row["text"]) == (12_001, "Hi")


@pytest.mark.parametrize("limit", ["MAX_CHARACTERS", "MAX_ROW_PIECES"])
def test_a_row_of_many_lines_is_refused_before_it_ends(monkeypatch, limit):
    monkeypatch.setattr(rows, limit, 1000)
    lines = chain([(2, '1,"\n')], repeat((3, "more\n")))
    with pytest.raises(RestUnread, match="line 2: the row passes the limit"):
        next(rows.split_rows(Source(Path("t.csv"), print), lines, ",", False))


def test_blank_lines_are_not_held():
    tracemalloc.start()
    assert len(read("text\nHi\n" + "\n" * 20_000)) == 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


def test_columns_without_a_name_of_their_own_are_kept():
    expected = {"": "0", "text": "a", "by": "b", "by_4": "c", "column_5": "d"}
    assert read(",text,by,by,\n0,a,b,c,d\n") == [expected]
    assert [list(row) for row in read(",text,,by\n,a,,b\n")] == [["", "text", "column_3", "by"]]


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
    "content",
    [
        "id;kind;body\n1;text;a, b\n",
        "Title\n\nid,kind,body\n1,a,b\n",
        "id,kind,body\na,text,Hello\n",
        "id,kind,body\n\na,Text,Hello\n",
        "id,kind,body,\na,image,\nb,text,Hello\n",
        ",id,kind,body\n0,a,text,Hello\n",
        'id,kind,body\na,b,"Some\n\ntext\n"\n',
    ],
)
def test_a_missing_column_lists_the_others(content):
    with pytest.raises(MissingColumn, match="The columns are 'id', 'kind', 'body'"):
        read(content)


@pytest.mark.parametrize("content", ["kind,body\ntext,Hi\n", "body\nHi\ntext\nMore\n"])
def test_a_narrow_tables_cell_is_no_header(content):
    with pytest.raises(MissingColumn, match="'body'"):
        read(content)


def test_endless_stray_quotation_marks_are_refused_in_linear_time(monkeypatch):
    monkeypatch.setattr(rows, "MAX_ROW_PIECES", 50_000)
    with pytest.raises(RestUnread, match="stray quotation mark"):
        read("id,text\n" + 'a","b\n' * 5000)


@pytest.mark.parametrize(
    "cell",
    [
        "=1+1",
        "+A1",
        "-2+3",
        "@SUM(A1)",
        " =1",
        "\t=1",
        "\n=1",
        "- Go",
        "-$A$1",
        "+cmd|x!A0",
        "-SUM(1)",
    ],
)
def test_a_formula_is_guarded(cell):
    assert (guard_cell(cell), unguard_cell("'" + cell)) == ("'" + cell, cell)


@pytest.mark.parametrize(
    "cell",
    [
        "",
        "-",
        "-5",
        "+3,25",
        "-1.5e-3",
        "-12%",
        "008",
        "'Tis",
        "a=b",
        "+44 20 7946 0958",
        "-$5.00",
        "-05:00",
        "-1'234.50",
        "-1\u202f200 ₴",
        "+1 (555) 010-0100",
    ],
)
def test_numbers_and_words_are_left_alone(cell):
    assert guard_cell(cell) == unguard_cell(cell) == cell
