import csv
import re

import pytest

from spacy_jointcoref.books.book import Book, Line
from spacy_jointcoref.books.characters import Character
from spacy_jointcoref.books.files import book_files


@pytest.fixture
def open_book(show):
    return lambda book, **options: show(book_files(book, **options)["book.html"].decode())


@pytest.fixture
def long_book():
    """Twelve chapters with a line each, of which every third is doubtful."""
    cast = [Character(f"Lady Wilhelmina Mountjoy {letter}") for letter in "ABCDEFGH"]
    text, chapters, lines = "", [], []
    for number in range(12):
        chapters.append((len(text), f"Chapter {number + 1}"))
        text += f"Chapter {number + 1}\n\n" + "The rain fell on the roofs.\n\n" * 60
        speaker, addressee = cast[number % 8], cast[(number + 1) % 8]
        speaker.mentions.append((len(text) - 8, len(text) - 3))
        confidence = 0.9 if number % 3 else 0.5
        lines.append(Line(len(text), len(text) + 6, number + 1, speaker, addressee, confidence))
        text += "“Tea?”\n\n"
    return Book(text, chapters, cast, lines)


def choose_list(page, name):
    page.get_by_label("What to list").select_option(name)


def test_it_marks_the_chosen_character(book, open_book):
    page = open_book(book, title="<Emma>")
    assert page.locator("h1").text_content() == page.title() == "<Emma>"
    assert page.locator(".text").text_content() == book.text
    assert page.locator("mark").all_text_contents() == ["Ann", "Ann"]
    assert page.locator(".text .line").all_text_contents() == ["“Where is\r\nZoë?”"]
    assert page.locator(".partners td").all_text_contents() == ["Bob", "1", "0", "2"]
    assert page.locator(".network tspan").all_text_contents() == ["Ann"]

    page.get_by_role("radio", name="Ann").press("ArrowDown")
    assert page.locator("mark").all_text_contents() == ["Zoë", "Zoë"]
    assert page.locator(".text .line").count() == 0
    for steps in (0, 1, 0):
        page.get_by_role("button", name="Next").press("Enter")
        assert "current" in page.locator("mark").nth(steps).get_attribute("class")
    page.locator(".presence .chosen rect").last.click()
    assert page.locator("mark").last.get_attribute("class") == "current"

    page.get_by_role("searchbox").fill("lane")
    assert page.locator(".cast tbody tr:visible").get_by_label("Ann").count() == 1
    assert page.locator(".cast tbody tr:visible").count() == 1


def test_a_corrected_speaker_is_saved_with_all_the_other_lines(book, open_book):
    page = open_book(book, offset=100)
    choose_list(page, "unattributed")
    page.get_by_role("button", name="Next").press("Enter")
    assert "Before: Ann. After: no line." in page.get_by_role("status").text_content()
    page.get_by_label("Speaker", exact=True).select_option(book.cast[1].name)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").press("Enter")
    with open(download.value.path(), encoding="utf-8-sig", newline="") as stream:
        saved = list(csv.reader(stream))
    written = book_files(book, offset=100)["quotations.csv"].decode("utf-8-sig")
    *same, last = csv.reader(written.splitlines(keepends=True))
    assert saved == [*same, [*last[:4], f"'{book.cast[1].name}", "", "1"]]


def test_the_address_keeps_the_character_and_the_place(long_book, open_book):
    page = open_book(long_book)
    page.get_by_label("Mountjoy C").check()
    choose_list(page, "doubtful")
    for _ in range(2):
        page.get_by_role("button", name="Next").press("Enter")
    page.wait_for_url(re.compile(f"line={long_book.lines[3].start}"))
    page.reload()
    assert page.get_by_label("Mountjoy C").is_checked()
    assert "2 of 4" in page.locator("nav").text_content()
    assert re.search("D to .* E, confidence 0.50", page.get_by_role("status").text_content())

    page.get_by_label("Chapter", exact=True).select_option("Chapter 9")
    page.wait_for_url(re.compile("at="))
    page.reload()
    page.wait_for_url(re.compile("at="))
    heading, toolbar = (page.locator(part).bounding_box() for part in (".block >> nth=8", "nav"))
    assert abs(heading["y"] - toolbar["height"]) < 30


def test_few_tabs_reach_the_toolbar_and_none_scrolls_the_text(long_book, open_book):
    page = open_book(long_book)
    for _ in range(4):
        page.keyboard.press("Tab")
    assert page.locator("nav :focus").count() == 1
    page.get_by_label("Chapter", exact=True).select_option("Chapter 5")
    before = page.locator(".block").nth(4).bounding_box()
    for _ in range(4):
        page.keyboard.press("Tab")
    assert page.locator(".block").nth(4).bounding_box() == before


def test_a_narrow_window_hides_no_heading_and_clips_no_label(long_book, open_book, tab):
    size = tab.viewport_size
    tab.set_viewport_size({"width": 360, "height": 640})
    page = open_book(long_book)
    labels = page.locator(".character text").evaluate_all(
        "labels => labels.map(label => label.getBoundingClientRect().toJSON())"
    )
    page.get_by_label("Chapter", exact=True).select_option("Chapter 5")
    heading, toolbar = (page.locator(part).bounding_box() for part in (".block >> nth=4", "nav"))
    tab.set_viewport_size(size)
    assert all(9 <= box["left"] < box["right"] <= 351 and box["height"] > 11 for box in labels)
    assert 0 <= round(heading["y"] - toolbar["height"]) < 30


def test_a_text_with_nobody_in_it(open_book):
    page = open_book(Book("It rained.", [], [], []))
    page.get_by_role("button", name="Next").click()
    assert "No character was found" in page.locator("nav").text_content()
    assert page.locator(".text").text_content() == "It rained."
