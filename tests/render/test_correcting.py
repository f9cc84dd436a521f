"""The page's edits, made in a real browser and read from the file that it saves."""

import json
import random
import re

import pytest

from spacy_jointcoref.corpus import read_documents
from spacy_jointcoref.corpus.spacy_docs import store_name
from spacy_jointcoref.render.html import render_html
from spacy_jointcoref.text.clusters import SPEAKERS_KEY

STORY = (
    "{Acme|a} hired {Mia|b}. {She|b:0.9} likes {the desk|c}. {It|c:0.4} pays {her|b:0.6} well, "
    "and {its|a:0.8} big office suits {Mia|b}."
)


class Editor:
    def __init__(self, page, path):
        self.page, self.path = page, path

    def click(self, words, occurrence=0):
        self.page.locator(".text").get_by_text(words, exact=True).nth(occurrence).click()

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def choose(self, words):
        self.page.keyboard.type(words)
        self.press("Enter")

    @property
    def selected(self):
        return "".join(self.page.locator(".selected").all_text_contents())

    @property
    def message(self):
        return self.page.get_by_role("status").text_content()

    def save(self):
        with self.page.expect_download() as download:
            self.press("Control+s")
        self.file_name = download.value.suggested_filename
        download.value.save_as(self.path)
        return [json.loads(line) for line in self.path.read_text(encoding="utf-8").splitlines()]

    def open(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.press("Control+o")
        chooser.value.set_files(path)
        self.page.get_by_role("status").filter(has_text=path.name).wait_for()


@pytest.fixture
def edit(show, annotate, tmp_path):
    def start(*texts):
        docs = [annotate(text) if isinstance(text, str) else text for text in texts]
        return Editor(show(render_html(docs)), tmp_path / "corrected.jsonl")

    return start


def entities(record):
    mentions = [entity["mentions"] for entity in record["entities"]]
    for mention in (mention for listed in mentions for mention in listed):
        assert record["text"][mention["start"] : mention["end"]] == mention["text"]
    return [" ".join(mention["text"] for mention in listed) for listed in mentions]


def links(record):
    def words(extent):
        return record["text"][slice(*extent)]

    return [
        f"{words(link['antecedent'])} {'=' if link['right'] else '/'} {words(link['anaphor'])}"
        for link in record["links"]
    ]


def test_an_untouched_document_teaches_nothing(edit, annotate):
    named = annotate(STORY)
    store_name(named, "2024/report", None)
    named.spans[SPEAKERS_KEY] = [named.char_span(0, 15, "Ann")]
    first, second = edit(named, STORY).save()
    assert (first["id"], second["id"]) == ("2024/report", "document_2")
    assert (first["checked"], first["links"]) == (False, [])
    assert first["turns"] == [{"speaker": "Ann", "text": "Acme hired Mia."}]
    assert entities(first) == ["Acme its", "Mia She her Mia", "the desk It"]


def test_the_least_sure_links_of_all_documents_come_first(edit):
    editor = edit(STORY, "{Bob|a} said {he|a:0.5} left.")
    seen = []
    for key in ("n", "r", "n", "p", "w", "n"):
        editor.press(key)
        seen.append(editor.selected)
    assert seen == ["It", "he", "her", "he", "he", "her"]
    first, second = editor.save()
    assert links(first) == ["the desk = It"]
    assert (links(second), entities(second)) == (["Bob / he"], [])


def test_a_pronoun_that_only_inherits_doubt_waits(edit):
    editor = edit("{Mia|a} ran. {She|a:0.3} said {she|a:0.29} saw {Bob|b} and {his|b:0.6} dog.")
    editor.press("n n")
    assert editor.selected == "his"


@pytest.mark.parametrize(
    ("mention", "key", "target", "expected_entities", "expected_links"),
    [
        ("It", "m", "acme", ["Acme It its", "Mia She her Mia"], ["Acme = It"]),
        ("her", "w", None, ["Acme its", "Mia She Mia", "the desk It"], ["She / her"]),
        ("her", "s", None, ["Acme its", "Mia She", "the desk It", "her Mia"], ["She / her"]),
        ("her", "Delete", None, ["Acme its", "Mia She Mia", "the desk It"], ["She / her"]),
        ("Mia", "Delete", None, ["Acme its", "She her Mia", "the desk It"], ["Mia / She"]),
        (
            "It",
            "j",
            "acme",
            ["Acme the desk It its", "Mia She her Mia"],
            ["Acme = It"],
        ),
    ],
)
def test_each_edit_is_saved_as_links_and_can_be_undone(
    edit, mention, key, target, expected_entities, expected_links
):
    editor = edit(STORY)
    before = editor.save()
    editor.click(mention)
    editor.press(key)
    if target:
        editor.choose(target)
    (after,) = editor.save()
    assert (entities(after), links(after)) == (expected_entities, expected_links)
    assert editor.page.locator(".entities li").count() == len(expected_entities)
    editor.press("Control+z")
    assert editor.save() == before
    editor.press("Control+Shift+z")
    assert editor.save() == [after]


def test_a_later_edit_withdraws_the_links_that_it_contradicts(edit):
    editor = edit(STORY)
    editor.click("It")
    editor.press("w m")
    editor.click("the desk")
    assert "This takes back that “It” is not “the desk”" in editor.message
    assert links(editor.save()[0]) == ["the desk = It"]


@pytest.mark.parametrize(
    ("answer", "expected_entities", "expected_links"),
    [
        ("", ["Acme The desk"], []),
        ("y", ["Acme The desk The desk"], ["The desk = The desk"]),
        ("d", ["Acme The desk"], ["The desk / The desk"]),
    ],
)
def test_a_move_asks_whether_the_rest_comes_along(edit, answer, expected_entities, expected_links):
    editor = edit("{Acme|a} grew. {The desk|b} hired. {The desk|b} pays well.")
    editor.click("The desk")
    editor.press("m")
    editor.choose("acme")
    assert "Does the rest of “The desk”" in editor.page.locator(".question").inner_text()
    editor.press(answer)
    (record,) = editor.save()
    assert entities(record) == expected_entities
    assert links(record) == ["Acme = The desk", *expected_links]


@pytest.mark.parametrize(
    ("keys", "expected_entities", "expected_link"),
    [
        ("w", ["Tom he", "him He"], "he / him"),
        ("m B o b Enter", ["Tom he", "Bob him He"], "Bob = him"),
    ],
)
def test_a_mention_follows_the_one_that_it_was_judged_to_be(
    edit, keys, expected_entities, expected_link
):
    editor = edit("{Tom|a} met {Bob|b}, and {he|a} paid {him|a}. {He|a} left.")
    editor.click("He")
    editor.press("r")
    editor.click("him")
    editor.press(keys)
    (record,) = editor.save()
    assert (entities(record), links(record)) == (expected_entities, [expected_link, "him = He"])


def test_a_removed_mention_stays_removed(edit):
    editor = edit(STORY)
    editor.click("It")
    editor.press("Delete")
    editor.save()
    editor = edit(STORY)
    editor.open(editor.path)
    assert "It" not in editor.page.locator(".mention").all_text_contents()


@pytest.mark.parametrize("keeps_edits", [True, False], ids=["today's file", "release 2ac5f28's"])
def test_a_newer_page_takes_only_what_the_user_did(edit, keeps_edits):
    old = "{Ann|a} met {Bob|b}. {She|b} ran. {He|a} sat."
    editor = edit(old, old, old)
    editor.click("She")
    editor.press("m A n n Enter ] ] c")
    records = editor.save()
    if not keeps_edits:
        lines = [{name: own for name, own in r.items() if name != "edits"} for r in records]
        editor.path.write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    editor = edit(*["{Ann|a} met {Bob|b}. {She|b} ran. {He|b} sat."] * 3)
    editor.open(editor.path)
    assert list(map(entities, editor.save())) == [
        ["Ann She", "Bob He"],
        ["Bob She He"],
        ["Ann He", "Bob She"],
    ]


def test_new_boundaries_that_a_newer_model_has_too_keep_its_links(edit):
    editor = edit("The big {desk|a} grew. {It|a} hired.")
    editor.click("desk")
    editor.press("a Shift+ArrowLeft Shift+ArrowLeft b")
    editor.save()
    editor = edit("{The big desk|a} grew. {It|a} hired.")
    editor.open(editor.path)
    assert entities(editor.save()[0]) == ["The big desk It"]


def test_a_drag_may_start_at_the_first_letter_of_a_mention(edit):
    editor = edit(STORY)
    box = editor.page.locator(".text").get_by_text("its", exact=True).bounding_box()
    mouse, y = editor.page.mouse, box["y"] + box["height"] / 2
    mouse.move(box["x"] + 6, y)
    mouse.down()
    mouse.move(box["x"] + box["width"] + 50, y, steps=5)
    mouse.up()
    assert editor.page.locator(".panel h2").inner_text() == "“its big”"


def test_undo_in_a_search_box_undoes_the_typing(edit):
    editor = edit(STORY)
    editor.press("n r m x Control+z")
    assert editor.page.get_by_role("combobox").input_value() == ""
    editor.press("Escape")
    assert links(editor.save()[0]) == ["the desk = It"]


def test_undo_skips_no_link(edit):
    editor = edit(STORY)
    editor.press("n r Control+z w n")
    assert editor.selected == "her"


def test_each_save_has_a_later_name_which_the_page_shows(edit):
    editor, names = edit(STORY), []
    for key in "nw", "nr":
        editor.press(" ".join(key))
        editor.save()
        assert f"jointcoref train {editor.file_name} " in editor.message
        names.append(editor.file_name)
    assert names[0] < names[1]
    assert re.fullmatch(r"corrected-\w{4}-\d{8}-\d{6}\.jsonl", names[0])


@pytest.fixture
def rows(annotate):
    docs = [annotate(f"{{Ann|a}} sold {n} lamps, and {{she|a}} left.", False) for n in range(40)]
    for n, doc in enumerate(docs):
        doc.user_data["fields"] = {"ticket": f"T-{1220 + n}"}
    return docs


def checked(editor):
    return [place for place, record in enumerate(editor.save()) if record["checked"]]


def test_keys_act_on_the_row_that_is_shown_as_current(edit, rows):
    editor = edit(*rows)
    sections = editor.page.locator("section")
    sections.nth(20).evaluate("row => row.scrollIntoView()")
    editor.page.locator(".current", has_text="document_21").wait_for()
    editor.press("c")
    sections.nth(22).locator("h1").click()
    editor.press("c")
    assert checked(editor) == [20, 22]


def test_a_search_finds_a_row_by_its_columns_or_its_words(edit, rows):
    editor = edit(*rows)
    for sought in ("t-1250", "SOLD  7 lamps"):
        editor.press("/")
        editor.choose(sought)
        editor.press("c")
    assert checked(editor) == [7, 30]
    assert "ticket: T-1227" in editor.page.locator(".current").inner_text()
    assert editor.page.get_by_text("Words of one colour").count() == 1


@pytest.mark.parametrize("width", [960, 420])
def test_nothing_that_is_needed_is_hidden_in_a_small_window(edit, rows, width):
    editor = edit(*rows)
    page, size = editor.page, editor.page.viewport_size
    page.set_viewport_size({"width": width, "height": 640})
    editor.press(" ".join(["n"] * 12 + ["w"]))
    editor.save()
    is_on_top = """node => {
        const { left, right, top, bottom } = node.getClientRects()[0];
        const corners = [[left + 4, top + 4], [right - 4, bottom - 4]];
        const isWhole = node.scrollWidth <= node.offsetWidth + 1;
        return isWhole && corners.every((at) => node.contains(document.elementFromPoint(...at)));
    }"""
    parts = (".selected", ".message", "[data-command=save]", "[data-command=undo]", ".panel h2")
    hidden = [part for part in parts if not page.locator(part).evaluate(is_on_top)]
    page.set_viewport_size(size)
    assert hidden == []


def test_the_page_follows_dark_mode(edit):
    page, reds = edit(STORY).page, []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        reds.append(int(re.findall(r"\d+", colour)[0]))
    assert reds[0] < 50 < 200 < reds[1]


def test_the_keyboard_adds_a_mention_and_changes_its_boundaries(edit):
    editor = edit(STORY)
    editor.click("its")
    editor.press("a ArrowRight Shift+ArrowRight Enter")
    editor.choose("desk")
    assert links(editor.save()[0]) == ["the desk = big office"]
    editor.press("a ArrowLeft Shift+ArrowRight Shift+ArrowRight b")
    (record,) = editor.save()
    assert (entities(record)[2], links(record)) == (
        "the desk It its big office",
        ["the desk = its big office"],
    )


def test_mentions_that_cross_are_kept_out_of_one_entity(edit):
    editor = edit(STORY)
    editor.click("the desk")
    editor.press("a ArrowLeft Shift+ArrowRight Enter")
    editor.choose("the desk")
    assert "overlap in part" in editor.message
    assert entities(editor.save()[0])[2:] == ["likes the", "the desk It"]


@pytest.mark.parametrize(
    "odd", ["👩‍👩‍👧 𝒜\r\n\r\n", "\r\r\0 \ufeff e\u0301\u2028\x85\f", "😀\n" * 2000]
)
def test_offsets_count_code_points_of_the_text_as_it_was(edit, annotate, odd):
    doc = annotate(f"{odd}{{Mia|a}} ran. {odd[:12]} Then the 😀 runner said {{she|a}} won.", False)
    editor = edit(doc)
    editor.click("she")
    # A drag of the mouse, from inside "the" to inside "runner".
    boxes = editor.page.evaluate("""() => {
        const node = document.querySelector(".selected").previousSibling;
        return [node.data.indexOf("he 😀"), node.data.indexOf("ner")].map((offset) => {
            const range = new Range();
            range.setStart(node, offset);
            return range.getBoundingClientRect().toJSON();
        });
    }""")
    mouse = editor.page.mouse
    for box, act in zip(boxes, (mouse.down, mouse.up), strict=True):
        mouse.move(box["x"], box["y"] + 8)
        act()
    assert editor.page.evaluate("getSelection().toString()") == "the 😀 runner"
    editor.press("Enter Enter c")
    (record,) = editor.save()
    assert record["text"] == doc.text
    assert (entities(record), record["checked"]) == (["Mia the 😀 runner she"], True)
    (document,) = read_documents(editor.path)
    assert [len(cluster) for cluster in document.clusters] == [3]


def test_unsaved_work_is_not_lost_without_a_warning(edit, show):
    editor = edit(STORY)
    editor.press("n w Control+z")
    editor.page.reload()
    editor.press("n w")
    editor.save()
    editor.page.reload()
    assert show.dialogs == []
    editor.press("c")
    editor.page.reload()
    assert show.dialogs == ["beforeunload"]


def test_the_buttons_do_what_the_keys_do(edit):
    editor = edit(STORY)

    def click(name):
        editor.page.get_by_role("button", name=name).first.click()

    editor.page.locator(".text").get_by_text("Acme").dblclick()
    click("Cancel")
    for name in ("Next unsure link", "Move to"):
        click(name)
    editor.page.get_by_role("option").filter(has=editor.page.locator("[data-entity='1']")).click()
    editor.page.get_by_role("checkbox").check()
    (record,) = editor.save()
    assert (links(record), record["checked"]) == (["Acme = It"], True)


def test_saved_work_can_be_taken_up_again(edit, tmp_path):
    editor = edit(STORY, STORY)
    editor.press("n w n r Delete a ArrowRight Enter Enter ] c")
    saved = editor.save()
    editor = edit(STORY, STORY)
    editor.open(editor.path)
    assert editor.save() == saved

    (tmp_path / "other.jsonl").write_text('{"id": "x", "text": "Hi"}')
    (tmp_path / "broken.jsonl").write_text('{"id": ')
    for name, message in [("other.jsonl", "lacks the text of x"), ("broken.jsonl", "is not a")]:
        editor.open(tmp_path / name)
        assert message in editor.message
    assert editor.save() == saved


def test_whatever_keys_are_pressed_the_file_is_a_corpus_and_undo_restores_it(edit):
    editor = edit(STORY, STORY)
    before = editor.save()
    moves = "n n p r w s Delete ] [ ArrowLeft ArrowRight ArrowRight Control+z Control+y".split()
    moves += [
        "m Enter y",
        "m Enter d",
        "m Enter",
        "m ArrowDown Enter",
        "j Enter",
        "a ArrowRight Shift+ArrowLeft b Escape",
    ]
    moves += ["a ArrowRight Shift+ArrowRight Enter Enter"]
    editor.press(" ".join(random.Random(0).choices(moves, k=70)) + " Escape")
    records = editor.save()
    documents = list(read_documents(editor.path))
    assert [len(document.links) for document in documents] == [len(r["links"]) for r in records]
    assert any(document.links for document in documents)
    while editor.page.get_by_role("button", name="Undo").is_enabled():
        editor.press("Control+z")
    assert editor.save() == before
