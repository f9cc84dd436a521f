from itertools import pairwise

import pytest

from spacy_jointcoref.text import layout as layout_module
from spacy_jointcoref.text.layout import read_layout

LINE_ENDS = ["\n", "\r\n", "\r", "\r\r\n", "\v", "\x85", "\u2028", "\u2029"]


def blocks(text):
    bounds = [0, *read_layout(text).breaks, len(text)]
    found = (" ".join(text[start:end].split()) for start, end in pairwise(bounds))
    return [block for block in found if any(map(str.isalpha, block))]


def opaque(text):
    return [text[start:end].strip() for start, end in read_layout(text).opaque]


def turns(text):
    return [(t.label, " ".join(text[t.start : t.end].split())) for t in read_layout(text).turns]


@pytest.mark.parametrize("line_end", LINE_ENDS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one\ntwo\n \nthree", ["one two", "three"]),
        ("## Acme Corp\nIt sells", ["Acme Corp", "It sells"]),
        ("Acme\n====\nIt sells", ["Acme", "It sells"]),
        ("CHAPTER I.\nAnn woke", ["CHAPTER I.", "Ann woke"]),
        ("Chapter 2: The Storm\nAnn woke", ["Chapter 2: The Storm", "Ann woke"]),
        ("Buy\n- red\n  wine\n- [ ] tea\n2. rice", ["Buy", "red wine", "tea", "rice"]),
        ("She was\n12. He was older", ["She was 12. He was older"]),
        ("CHAPTER I. Ann was\ntired", ["CHAPTER I. Ann was tired"]),
        (f"{'So ' * 20}\n- he said", [f"{'So ' * 20}- he said"]),
        ("| a | b |\n|---|---|\n| c | d |", ["a", "b", "c", "d"]),
        ("a | b\n--- | ---\nc | d", ["a", "b", "c", "d"]),
        ("She wrote\n> one\n> two\n>\n> three", ["She wrote", "one > two >", "three"]),
        ("From: Ann\nSubject: rent\nPay", ["From:", "Ann", "Subject:", "rent", "Pay"]),
        ("Ann: I am\nhere\nBo: ok", ["Ann:", "I am here", "Bo:", "ok"]),
        ("He spoke as\nfollows: I am\nhere", ["He spoke as follows: I am here"]),
        ('"Tea?" said Ann.\n"No."\nShe left.', ['"Tea?" said Ann.', '"No."', "She left."]),
        (f'{"So " * 20}he said.\n"No."', [f'{"So " * 20}he said. "No."']),
        ("<li>one</li><li>two</li>", ["<li>one</li><li>", "two</li>"]),
        ("So<li>one</li>two", ["So<li>", "one</li>", "two"]),
    ],
)
def test_blocks(text, expected, line_end):
    assert blocks(text.replace("\n", line_end)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\n```py\nit = `1`\n\n# b\n```\nb", ["```py\nit = `1`\n\n# b\n```"]),
        ("a\n~~~\nnever closed", ["~~~\nnever closed"]),
        ("Run\n\n    for it in x:\n        print(it)\n\nnow", ["for it in x:\n        print(it)"]),
        ("He wrote\n\n    My dear Ann, it is late\n    and I am tired.\n", []),
        ("Use `it` or ``a`b``", ["`it`", "``a`b``"]),
        ("``Go,'' he said. ``No,'' she said.", []),
        ("See https://a.org/it?x=1, or www.b.org.", ["https://a.org/it?x=1", "www.b.org"]),
        ("Mail ann.lee@a.org.", ["ann.lee@a.org"]),
        ("[it](docs/it_(1).md) and [it][ref]", ["(docs/it_(1).md)", "[ref]"]),
        ("He was born there.[12][13]", []),
        ('<a href="it">it</a> if 1 < 2 > 0', ['<a href="it">', "</a>"]),
        ("<code>it</code> <!-- it -->", ["<code>it</code>", "<!-- it -->"]),
        ("So <SCRIPT>it</script > and <code> it", ["<SCRIPT>it</script >", "<code>"]),
        (
            '<div>\n\n    <p title="a > b">it = 1</div>',
            ['<div>\n\n    <p title="a > b">', "</div>"],
        ),
        ("<p>Logo</p>\n\n```\nit\n```", ["<p>", "</p>", "```\nit\n```"]),
        ("[10:32] ann: hi\n[10:33] <bo> hi", ["[10:32]", "[10:33]"]),
    ],
)
def test_opaque(text, expected):
    assert opaque(text) == expected


@pytest.mark.parametrize(
    ("form", "names"),
    [
        ("{}: ", ("ANNA", "OMAR")),
        ("{}: ", ("Dr. Lee", "Larry Page")),
        ("{}: ", ("Speaker 1", "Speaker 2")),
        ("{}: ", ("Q", "A")),
        ("{}: ", ("User", "Assistant")),
        ("{}: ", ("anna", "omar")),
        ("{}: ", ("Zoë O'Neil", "Jan de Vries")),
        ("{}:\n", ("Anna", "Omar")),
        ("**{}:** ", ("Anna", "Omar")),
        ("**{}**: ", ("Anna", "Omar")),
        ("- {}: ", ("Anna", "Omar")),
        ("<{}> ", ("anna", "omar_k")),
        ("[10:32] {}: ", ("maria.lopez", "page")),
        ("{} (00:01:05): ", ("Anna", "Omar")),
        ("{} (laughing): ", ("ANNA", "OMAR")),
        ("1/2/24, 9:05 PM - {}: ", ("Anna", "Omar K")),
    ],
)
def test_forms_of_a_label(form, names):
    text = f"{form.format(names[0])}I sent it\nlast night\n{form.format(names[1])}Did you?"
    assert turns(text) == [(names[0], "I sent it last night"), (names[1], "Did you?")]


@pytest.mark.parametrize(
    "text",
    [
        "Note: I am away.\nWarning: I mean it.",
        "Date: today\nTo: Bo\nSubject: Can I come?",
        "Step 1: I wash.\nStep 2: I dry.",
        "Next Steps: we hire.\nAction items: I call.",
        "Calibration: we did it.\nValidation: we did it.",
        "Colour: red\nFabric: wool\nLining: silk",
        "France: you need a visa.\nSpain: you do not.",
        "Honestly: I forgot.",
        "She looked at\nElizabeth: I saw it, and so did\nJane: I know it.",
    ],
)
def test_fields_are_not_speakers(text):
    assert turns(text) == []


def test_where_turns_end():
    text = "Ann: I came.\n\nI saw.\n\nBo: Why?\nNote: he left.\nAnn: To win.\n## End\nText"
    assert turns(text) == [("Ann", "I came. I saw."), ("Bo", "Why?"), ("Ann", "To win.")]
    assert turns("Ann: Hi\nBo: Hi\n\nThey left.") == [("Ann", "Hi"), ("Bo", "Hi")]


@pytest.mark.parametrize(
    "unit",
    ["`", "` ", "[", "](", "<a ", "<!--", "<pre>", "a@", "@a.", "|", "- ", "> ", "A: ", "\n", "a"],
)
def test_long_runs_of_markup(unit):
    text = "x\n" + unit * 50_000
    layout = read_layout(text)
    assert all(a < b for a, b in pairwise([0, *layout.breaks, len(text)]))
    assert all(a[1] <= b[0] for a, b in pairwise(layout.opaque))


def test_an_indented_block_is_judged_once(monkeypatch):
    judged = []
    monkeypatch.setattr(layout_module, "_looks_like_code", lambda lines: judged.append(len(lines)))
    read_layout("    Subject: lunch\n    # Menu\n    ---\n    > tea\n" * 10)
    assert judged == [40]


@pytest.mark.parametrize("line_end", LINE_ENDS)
def test_a_transcript_reads_the_same_with_any_line_end(line_end):
    text = "Ann: I came.\nBo: Why?\nAnn: To win.".replace("\n", line_end)
    assert turns(text) == [("Ann", "I came."), ("Bo", "Why?"), ("Ann", "To win.")]


def test_a_new_page_in_mid_sentence_ends_no_block():
    assert blocks("Ann was\n\ftired\f\nand left") == ["Ann was tired and left"]
