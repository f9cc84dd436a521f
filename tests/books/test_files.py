import csv
import io
from xml.etree.ElementTree import fromstring

import pytest

from spacy_jointcoref.books.files import book_files


def rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))[1:]


def test_the_tables_hold_no_formula(book):
    files = book_files(book, offset=100)
    assert rows(files["cast.csv"])[:2] == [
        ["Ann", "Annie; Miss Lane", "feminine", "2", "1", "Ann"],
        [f"'{book.cast[1].name}", "", "unknown", "2", "0", f"'{book.cast[1].name}"],
    ]
    first, second = rows(files["quotations.csv"])
    assert first == ["131", "147", "1", "“Where is\r\nZoë?”", "Ann", "Bob", "0.9"]
    assert second[2:] == ["2", "'-Who knows?", "", "", "0.0"]


def test_the_network_counts_those_present_and_not_those_talked_about(book):
    networkx = pytest.importorskip("networkx")
    graph = networkx.read_graphml(io.BytesIO(book_files(book)["network.graphml"]))
    assert list(graph) == [character.name for character in book.cast]
    assert graph.nodes["Ann"]["mentions"] == 2
    assert list(graph.edges(data=True)) == [
        ("Ann", "Bob", {"weight": 3, "speaks_to": 1, "appears_with": 2}),
        ("Bob", "Ann", {"weight": 2, "speaks_to": 0, "appears_with": 2}),
    ]


def test_the_network_is_xml_whatever_a_name_holds(book):
    book.cast[0].name = "Ann\x0b\x01 Lee"
    nodes = fromstring(book_files(book)["network.graphml"]).findall(".//{*}node")
    assert nodes[0].get("id") == "Ann\ufffd\ufffd Lee"
