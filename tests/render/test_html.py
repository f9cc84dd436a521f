from types import SimpleNamespace

import pytest

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.render.html import render_html
from spacy_jointcoref.render.key import find_faults
from spacy_jointcoref.text.clusters import write_clusters

STORY = "{Alice|a} rang {{her|a} brother|b}. {He|b:0.8} thanked {her|a} for {the book|c}."
MARKUP = '</script><script>window.ran = 1</script> <img src=x onerror="window.ran = 1"> <!-- &amp;'


def lit(page):
    return page.locator(".mention.lit").all_text_contents()


def explaining(mention, antecedent, feature):
    chosen = SimpleNamespace(
        span=antecedent, score=1.5, contributions={feature: 2.0, "far": -0.5}, constraint=None
    )
    new = SimpleNamespace(span=None, score=0.0, contributions={}, constraint=None)
    explanation = SimpleNamespace(
        mention=mention, antecedent=antecedent, candidates=[chosen, new], constraint=None
    )
    return SimpleNamespace(explain_all=lambda doc: [explanation])


def test_hover_and_focus_light_the_whole_entity(annotate, show):
    page = show(render_html([annotate(STORY), annotate(STORY)]))
    assert page.locator(".mention .mention").all_text_contents() == ["her", "her"]
    page.locator(".mention .mention").first.hover()
    assert lit(page) == ["Alice", "her", "her"]
    page.locator(".mention").first.press("Tab")
    assert lit(page) == ["her brother", "He"]


def test_click_and_enter_show_the_explanation(annotate, show):
    doc = annotate(STORY)
    page = show(render_html(doc, resolver=explaining(doc[5:6], doc[2:4], "gender")))
    page.get_by_text("He", exact=True).click()
    page.locator(".chosen").wait_for()
    panel = page.locator(".panel").text_content()
    for expected in ("confidence 0.80", "Chosen: “her brother”", "gender+2.00", "Nothing earlier"):
        assert expected in panel
    assert page.locator(".antecedent").all_text_contents() == ["her brother"]
    page.locator(".text").get_by_text("the book").press("Enter")
    assert "In no cluster" in page.locator(".panel").text_content()


def test_a_pronoun_that_is_linked_to_nothing_can_be_selected(annotate, show):
    doc = annotate("{Acme|a} grew. It hired.")
    page = show(render_html(doc, resolver=explaining(doc[3:4], None, "gender")))
    assert page.locator(".mention").all_text_contents() == ["Acme", "It"]


def test_the_features_shown_add_up_to_the_score(annotate, show):
    doc = annotate(STORY)
    resolver = explaining(doc[5:6], doc[2:4], "gender")
    chosen = resolver.explain_all(doc)[0].candidates[0]
    chosen.contributions = {f"feature {number}": 0.05 for number in range(30)}
    page = show(render_html(doc, resolver=resolver))
    page.get_by_text("He", exact=True).click()
    table = page.locator(".chosen table")
    table.wait_for(state="hidden")
    page.locator(".chosen").get_by_text("The terms of its score, +1.50").click()
    values = table.locator("td + td").all_inner_texts()
    assert len(values) == 17
    assert sum(map(float, values)) == pytest.approx(chosen.score)


def test_reasons_are_sentences(nlp, show):
    doc = nlp("Mrs Hale came in late. Then she sat down.")
    page = show(render_html(doc, resolver=nlp.get_pipe("joint_coref")))
    page.locator(".text").get_by_text("she", exact=True).click()
    reasons = page.locator(".chosen .reasons").inner_text()
    assert "Both are feminine" in reasons
    assert "=" not in page.locator(".panel").inner_text()


def test_the_encoder_ranks_the_candidates(annotate, show):
    doc = annotate(STORY)
    resolver = explaining(doc[5:6], doc[2:4], "encoder")
    resolver.explain_all(doc)[0].candidates[1].contributions = {"encoder_prior": 3.0}
    page = show(render_html(doc, resolver=resolver))
    page.get_by_text("He", exact=True).click()
    assert "ranks it second of these 2" in page.locator(".chosen .reasons").inner_text()


def test_text_stays_text(base, show):
    doc = base.make_doc(f"{MARKUP} it {MARKUP}")
    middle = len(doc) // 2
    write_clusters(doc, [[(0, middle), (middle, middle + 1)]])
    doc.user_data["fields"] = {MARKUP: MARKUP}
    resolver = explaining(doc[middle : middle + 1], doc[:middle], MARKUP)
    page = show(render_html(doc, resolver=resolver, key=doc))
    page.get_by_text("it", exact=True).click()
    assert page.locator(".text").text_content() == doc.text
    assert MARKUP in page.locator(".chosen").text_content()
    assert page.locator("img").count() == 0
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize(("second", "gap"), [("and then some more", " "), ("bob: hello", "\n")])
def test_only_wrapped_lines_are_joined(annotate, show, second, gap):
    first = "Ann: this line runs on to the width at which it was cut"
    page = show(render_html(annotate(f"{first}\n{second}\rEnd", parse=False)))
    assert page.locator(".text").text_content() == f"{first}{gap}{second}\nEnd"


def test_crossing_mentions_keep_the_text_whole(base, show):
    doc = base.make_doc("a b c d e")
    write_clusters(doc, [[(0, 2), (3, 4)], [(1, 3), (4, 5)]])
    page = show(render_html(doc))
    assert page.locator(".text").text_content() == doc.text
    assert page.locator('.text [data-entity="2"]').all_text_contents() == ["b", " c", "e"]


def test_a_notebook_shows_it_without_taking_its_styles(annotate, show):
    page = show(f"<p>cell</p>{render_html(annotate(STORY))._repr_html_()}")
    frame = page.frame_locator("iframe")
    frame.get_by_text("He", exact=True).click()
    assert lit(frame) == ["her brother", "He"]
    assert page.evaluate("document.styleSheets.length") == 0


def test_a_key_marks_faults(annotate, show):
    doc = annotate("{Ann|a} met {Mia|b}. {She|a} paid {her|b}. {It|b} rained on Ann.")
    key = annotate("{Ann|a} met {Mia|b}. {She|b} paid {her|b}. It rained on {Ann|a}.", parse=False)
    page = show(render_html(doc, key=key))
    marked = {
        kind: page.locator(f".text .{kind}").all_text_contents()
        for kind in ("missed", "wrong", "spurious")
    }
    assert marked == {"missed": ["Ann"], "wrong": ["She"], "spurious": ["It"]}
    page.locator(".text .wrong").click()
    assert "The key links it to “Mia”" in page.locator(".panel").text_content()


def test_a_doc_has_no_faults_against_itself(annotate):
    assert find_faults(annotate(STORY), annotate(STORY)) == {}


def test_bad_input(annotate, base):
    doc = annotate(STORY)
    for arguments, message in [
        ({"docs": base.make_doc("Hi")}, "add_pipe"),
        ({"docs": "Hi"}, "not str"),
        ({"docs": doc[:2]}, "not Span"),
        ({"docs": doc, "key": [doc, doc]}, "one key"),
        ({"docs": doc, "key": annotate("Hi")}, "same text"),
        ({"docs": doc, "resolver": base}, "get_pipe"),
    ]:
        with pytest.raises(CorefError, match=message):
            render_html(**arguments)


def test_explanations_take_under_forty_bytes_a_character(nlp, shared_data):
    novel = shared_data / "project-dialogism-novel-corpus/data/Persuasion/novel_text.txt"
    doc = nlp(novel.read_text(encoding="utf-8")[20_000:28_000])
    page = render_html(doc, resolver=nlp.get_pipe("joint_coref"))
    frame = render_html([])
    assert len(page.encode()) - len(frame.encode()) < 40 * len(doc.text)
