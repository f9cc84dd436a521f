import csv
import io

import pytest

from spacy_jointcoref.books.files import book_files


def rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))[1:]


def test_the_tables_hold_no_formula(book):
    files = book_files(book, offset=100)
    assert rows(files["cast.csv"])[:2] == [
        ["Ann", "Annie; Miss Lane", "feminine", "2", "1"],
        [f"'{book.cast[1].name}", "", "unknown", "2", "0"],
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


def test_the_page_marks_the_chosen_character(book, show):
    page = show(book_files(book, "<Emma>")["book.html"].decode())
    assert page.locator("h1").text_content() == page.title() == "<Emma>"
    assert page.locator(".text").text_content() == book.text
    assert page.locator("mark").all_text_contents() == ["Ann", "Ann"]
    assert page.locator(".text .line").all_text_contents() == ["“Where is\r\nZoë?”"]
    assert page.locator(".tie").text_content() == "Lines from Ann to Bob: 1. From Bob to Ann: 0."

    page.get_by_role("button", name=book.cast[1].name).press("Enter")
    assert page.locator("mark").all_text_contents() == ["Zoë", "Zoë"]
    assert page.locator(".text .line").count() == 0
    for steps in (0, 1, 0):
        page.get_by_role("button", name="Next mention").click()
        assert "current" in page.locator("mark").nth(steps).get_attribute("class")
    page.locator(".presence .chosen rect").last.click()
    assert page.locator("mark").last.get_attribute("class") == "current"

    page.get_by_role("searchbox").fill("lane")
    assert page.locator("tbody tr:visible button").all_text_contents() == ["Ann"]


def test_the_page_of_a_text_with_nobody_in_it(book, show):
    page = show(book_files(type(book)("It rained.", [], [], []))["book.html"].decode())
    assert "No character was found" in page.locator("nav").text_content()
    assert page.locator(".text").text_content() == "It rained."
