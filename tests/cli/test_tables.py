"""Tables and compressed files, in and out of `annotate`."""

import bz2
import csv
import gzip
import io
import json
import lzma
from decimal import Decimal
from pathlib import Path

import pytest

from spacy_jointcoref.batch import inputs, journal, table_output
from spacy_jointcoref.files.finding import partitions_of

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")
parquet = pytest.importorskip("spacy_jointcoref.files.parquet")

PACKERS = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
NESTED = ("entities", "quotations", "chunks", "coref_solver")
ROWS = [
    {"id": "008", "text": 'Helen met Simon.\n"Take it," she said, and sent him a letter.'},
    {"id": "009", "text": ""},
    {"id": "010", "text": "Zoë sold her car; it was old."},
]


def separator(name):
    return "\t" if ".tsv" in name else ","


def write(name, rows):
    if name.endswith(".parquet"):
        return pq.write_table(pa.Table.from_pylist(rows), name)
    with PACKERS.get(Path(name).suffix, io).open(name, "wt", encoding="utf-8", newline="") as file:
        if ".jsonl" in name:
            return file.writelines(json.dumps(row) + "\n" for row in rows)
        csv.writer(file, delimiter=separator(name)).writerows([rows[0], *map(dict.values, rows)])
    return None


def read(name):
    if name.endswith(".parquet"):
        return pq.read_table(name).to_pylist()
    with PACKERS.get(Path(name).suffix, io).open(
        name, "rt", encoding="utf-8-sig", newline=""
    ) as file:
        if ".jsonl" in name:
            return list(map(json.loads, file))
        rows = list(csv.DictReader(file, delimiter=separator(name)))
    return [{k: json.loads(v) if k in NESTED else v for k, v in row.items()} for row in rows]


def test_every_format_gives_the_results_of_json_lines(run):
    suffixes = ["jsonl", "csv", "tsv", "parquet", "jsonl.gz", "csv.bz2", "tsv.xz"]
    for suffix in suffixes:
        write(f"in.{suffix}", ROWS)
    assert run("annotate", "in.jsonl", "-o", "plain.jsonl", "--chunk-size", 30).code == 0
    expected = read("plain.jsonl")
    assert all(expected[0][name] for name in NESTED)
    others = [*suffixes[3:], *suffixes[:3]]
    for source, target in [*zip(suffixes, others, strict=True), ("parquet", "parquet")]:
        assert run("annotate", f"in.{source}", "-o", f"out.{target}", "--chunk-size", 30).code == 0
        assert read(f"out.{target}") == expected, (source, target)
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl.gz", "tsv.xz"])
def test_a_stopped_run_goes_on_to_the_same_bytes(run, monkeypatch, suffix):
    monkeypatch.setattr(inputs, "BATCH_DOCUMENTS", 1)
    write(f"in.{suffix}", ROWS)
    run("annotate", f"in.{suffix}", "-o", f"whole.{suffix}")
    append = journal.Journal.append

    def append_and_stop(self, outcome):
        append(self, outcome)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(journal.Journal, "append", append_and_stop)
        assert run("annotate", f"in.{suffix}", "-o", f"out.{suffix}").code == 130
    assert "after the 1 document" in run("annotate", f"in.{suffix}", "-o", f"out.{suffix}").err
    assert Path(f"out.{suffix}").read_bytes() == Path(f"whole.{suffix}").read_bytes()


def test_parquet_keeps_its_types_round_a_bad_row(run, monkeypatch):
    monkeypatch.setattr(table_output, "_BLOCK_BYTES", 5000)
    count = 150
    table = pa.table(
        {
            "Body": [
                b"\xff" if row in (1, 64) else b"Hi" if row % 9 else None for row in range(count)
            ],
            "small": pa.array(range(count), pa.uint8()),
            "when": pa.array(range(count), pa.timestamp("ns", "UTC")),
            "price": pa.array([Decimal("1.10")] * count, pa.decimal128(5, 2)),
            "kind": pa.array(["a", "b", None] * (count // 3)).dictionary_encode(),
            "tags": pa.array([[("k", 1.5)]] * count, pa.map_(pa.string(), pa.float32())),
        },
        metadata={"owner": "Ann"},
    )
    pq.write_table(table, "in.parquet", row_group_size=100)
    for output in ("out.parquet", "out.jsonl"):
        result = run("annotate", "in.parquet", "-o", output, "--text-field", "body", "--skip-bad")
        assert "row 65: the cell in 'Body' is not text" in result.err
    written, given = pq.read_table("out.parquet"), pq.read_table("in.parquet")
    kept = given.take([row for row in range(count) if row not in (1, 64)])
    assert written.select(given.column_names).schema.equals(given.schema, check_metadata=True)
    for name in given.column_names:
        assert pa.types.is_dictionary(kept[name].type) or written[name].equals(kept[name])
    assert written["kind"].to_pylist() == kept["kind"].to_pylist()
    record = read("out.jsonl")[1]
    assert (record["text"], record["price"], "00.000000002" in record["when"]) == (
        "Hi",
        "1.10",
        True,
    )


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_inputs_with_different_columns_make_one_table(run, save, suffix):
    write("a.parquet", [{"id": 1, "text": "One", "entities": "mine"}])
    save("b.jsonl", {"id": "b", "text": "Two", "meta": {}}, {"text": "Three", "meta": [1]})
    assert (
        run("annotate", "a.parquet", "b.jsonl", save("c.txt", "Four"), "-o", f"o.{suffix}").code
        == 0
    )
    names = ("id", "resolved", "input_entities", "meta")
    assert [[row[name] or "" for name in names] for row in read(f"o.{suffix}")] == [
        ["1", "One", "mine", ""],
        ["b", "Two", "", "{}"],
        ["", "Three", "", "[1]"],
        ["c", "Four", "", ""],
    ]


def test_no_cell_runs_as_a_formula_and_an_output_reads_back(run):
    write("in.csv", [{"text": "=1+1", "@by": "-2+3", "change": "-5"}])
    assert "apostrophe before 4 cells" in run("annotate", "in.csv", "-o", "out.csv").err
    (row,) = read("out.csv")
    assert [row[name] for name in ("text", "'@by", "change", "resolved")] == [
        "'=1+1",
        "'-2+3",
        "-5",
        "'=1+1",
    ]
    assert "apostrophe before 4 cells" in run("annotate", "out.csv", "-o", "again.csv").err
    assert read("again.csv") == [row]


def test_a_users_own_apostrophe_stays(run):
    write("in.csv", [{"text": "'=Zoë", "by": "'@x", "to": "@x"}])
    run("annotate", "in.csv", "-o", "out.csv")
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbftext,")
    run("annotate", "out.csv", "-o", "again.csv")
    run("annotate", "again.csv", "-o", "last.jsonl")
    for name, guard in (("out.csv", "'"), ("again.csv", "'"), ("last.jsonl", "")):
        (row,) = read(name)
        assert (row["text"], row["by"], row["to"]) == ("'=Zoë", "'@x", f"{guard}@x")


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_earlier_results_go_and_the_users_own_stay(run, suffix):
    write(f"a.{suffix}", [{"text": "Ann ran."}])
    write(f"b.{suffix}", [{"text": "Bo ran.", "entities": "mine", "chunks": "3"}])
    run("annotate", f"a.{suffix}", "-o", f"earlier.{suffix}", "--chunk-size", 30)
    run("annotate", f"earlier.{suffix}", f"b.{suffix}", "-o", f"both.{suffix}")
    run("annotate", f"both.{suffix}", "-o", "last.jsonl")
    first, second = read("last.jsonl")
    assert not first.get("chunks")
    assert (second["input_entities"], second["chunks"], second["entities"]) == ("mine", "3", [])


def test_earlier_chunks_go_after_a_program_has_sorted_their_keys(run, save):
    run("annotate", save("a.txt", "Ann ran."), "-o", "earlier.jsonl", "--chunk-size", 30)
    edited = save("edited.jsonl", json.dumps(read("earlier.jsonl")[0], sort_keys=True))
    run("annotate", edited, "-o", "last.jsonl")
    assert "chunks" not in read("last.jsonl")[0]


def test_a_column_of_folders_has_one_type():
    paths = [Path(f"year=2024/month={month}/a.parquet") for month in ("09", "10")]
    assert partitions_of(paths) == [{"year": 2024, "month": month} for month in ("09", "10")]


@pytest.mark.parametrize("suffix", ["parquet", "jsonl"])
def test_the_folders_of_a_partitioned_table_are_columns(run, suffix):
    for year, city in (("2023", "New%20York"), ("2024", "__HIVE_DEFAULT_PARTITION__")):
        Path(f"in/year={year}/city={city}").mkdir(parents=True)
        write(f"in/year={year}/city={city}/part.parquet", [{"text": "Hi"}])
    assert run("annotate", "in", "-o", f"out.{suffix}").code == 0
    rows = read(f"out.{suffix}")
    assert [(row["year"], row["city"]) for row in rows] == [(2023, "New York"), (2024, None)]


@pytest.mark.parametrize(
    ("value", "kind", "spelled"),
    [
        (Decimal(0), pa.decimal128(38, 18), "0.000000000000000000"),
        (0, pa.timestamp("ns"), "1970-01-01T00:00:00"),
        (2, pa.timestamp("ns", "UTC"), "1970-01-01T00:00:00.000000002+00:00"),
        (0, pa.timestamp("s", "-05:00"), "1969-12-31T19:00:00-05:00"),
        (0.1, pa.float32(), 0.1),
        (1, pa.date32(), "1970-01-02"),
        (10**9 + 1, pa.time64("ns"), "00:00:01.000000001"),
        (-1, pa.duration("ns"), "-PT0.000000001S"),
        (600, pa.duration("s"), "PT600S"),
    ],
)
def test_parquets_values_as_text(value, kind, spelled):
    nested = pa.array([{"at": [value, None]}], pa.struct({"at": pa.list_(kind)}))
    assert parquet.plain_value(nested[0]) == {"at": [spelled, None]}


def test_true_is_no_number(run):
    write("in.jsonl", [{"text": "", "a": 1.5, "b": [1.5, True]}, {"text": "", "a": True}])
    run("annotate", "in.jsonl", "-o", "out.parquet")
    rows = read("out.parquet")
    assert [(row["a"], row["b"]) for row in rows] == [("1.5", "[1.5, true]"), ("true", None)]


@pytest.mark.parametrize("use_dictionary", [True, False])
def test_parquets_long_cells_are_refused(run, monkeypatch, use_dictionary):
    monkeypatch.setattr(parquet, "MAX_CHARACTERS", 10_000)
    table = pa.table({"text": ["Hi"] * 12, "notes": ["a" * 12_000] * 12})
    pq.write_table(table, "in.parquet", compression="zstd", use_dictionary=use_dictionary)
    result = run("annotate", "in.parquet", "-o", "out.parquet")
    assert result.code == 1
    assert result.err.count("passes the limit") == (12 if use_dictionary else 1)


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_a_missing_column_lists_the_others(run, suffix):
    write(f"in.{suffix}", [{"id": "1", "body": "Hi"}])
    result = run("annotate", f"in.{suffix}", "-o", "out.csv")
    assert (result.code, "'id', 'body'" in result.err, "--text-field" in result.err) == (
        1,
        True,
        True,
    )


def test_a_column_of_numbers_is_not_text(run):
    write("in.parquet", [{"text": 7}])
    assert (
        "row 1: the cell in 'text' is not text" in run("annotate", "in.parquet", "-o", "o.csv").err
    )


def test_a_folders_table_without_texts_is_passed_over(run, save):
    save("texts/b.txt", "One")
    save("texts/about.csv", "file,year\nb.txt,2020\n")
    result = run("annotate", "texts", "-o", "out.jsonl")
    assert (result.code, len(read("out.jsonl"))) == (0, 1)
    assert "passed over texts/about.csv" in result.err
    result = run("annotate", "texts", "-o", "named.jsonl", "--text-field", "text")
    assert (result.code, "about.csv: no column is called 'text'" in result.err) == (1, True)


def test_among_tables_one_without_texts_is_an_error(run, save):
    save("tables/a.csv", "text\nAnn ran.\n")
    save("tables/b.csv", "body\nBo ran.\n")
    result = run("annotate", "tables", "-o", "out.jsonl")
    assert (result.code, "error: tables/b.csv: no column" in result.err) == (1, True)


@pytest.mark.parametrize("suffix", ["parquet", "csv.gz", "tsv.bz2", "csv.xz"])
def test_a_table_that_is_cut_short_is_an_error(run, save, suffix):
    path = Path(f"in.{suffix}")
    write(path.name, ROWS)
    path.write_bytes(path.read_bytes()[:-10])
    result = run("annotate", path, save("a.txt", "Hi"), "-o", "out.jsonl", "--skip-bad")
    assert (result.code, "cut short" in result.err) == (1, True)
