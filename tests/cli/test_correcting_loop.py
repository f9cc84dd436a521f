"""From files, through the page that `annotate` writes and a real browser, to a corpus."""

from pathlib import Path

from spacy_jointcoref.corpus import read_documents
from tests.browser import browser, show, tab

__all__ = ["browser", "show", "tab"]

REPORT = "Good news 😀. Norvik hired Mia.\r\n\r\nThe desk pays her well.\r\n"


def test_a_correction_reaches_the_corpus(run, save, show):
    for year in ("2023", "2024"):
        save(f"{year}/report.txt", REPORT)
    assert run("annotate", "2023", "2024", "-o", "reports.html").code == 0
    page = show(Path("reports.html").read_text(encoding="utf-8"))
    text = page.locator(".text").last
    text.get_by_text("The desk").click()
    page.keyboard.press("m")
    text.get_by_text("Norvik").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    download.value.save_as("corrected.jsonl")

    untouched, corrected = read_documents(Path("corrected.jsonl"))
    assert untouched.name != corrected.name
    assert (untouched.checked, untouched.links, corrected.checked) == (False, [], False)
    assert [
        (REPORT[slice(*antecedent)], REPORT[slice(*anaphor)])
        for antecedent, anaphor, right in corrected.char_links()
        if right
    ] == [("Norvik", "The desk")]


def test_a_row_shows_its_other_columns(run, save, show):
    save("tickets.csv", "ticket,text,note\nT-7,Ann said that she left.,\n")
    assert run("annotate", "tickets.csv", "-o", "tickets.html").code == 0
    page = show(Path("tickets.html").read_text(encoding="utf-8"))
    assert page.locator(".fields").inner_text() == "ticket: T-7"
