import base64
import csv
import json
import sys
import zipfile
import zlib
from email.message import EmailMessage
from pathlib import Path

import pytest
import spacy

from spacy_jointcoref import parse_and_resolve, resolve_text
from spacy_jointcoref.files import documents
from spacy_jointcoref.files.pages import read_page
from spacy_jointcoref.files.source import Source
from spacy_jointcoref.text import long_texts

LIGHT = ("--weights", "light")
PAGE = """<!DOCTYPE html>
<html><head><title>News</title>
<style>p > a { color: red }</style>
<script>if (a < b) { say("<p>Eva Lind left. She won.</p>") }</script></head>
<body><nav><a href="/">Eva Lind</a></nav>

    <div class="story">
        <P><a href="/?a=1&b=2">H&#101;len <b>Diaz</b></a> met Simon.
           She&rsquo;s glad, and <i>she</i> thanked him.</P>
        <pre><code>She &gt; him</code></pre>
    </div>
</body></html>
"""
RESOLVED_PAGE = (
    PAGE.replace("She&rsquo;s", "Helen Diaz is")
    .replace("<i>she", "<i>Helen Diaz")
    .replace("him.", "Simon.")
)
GERMAN = "Das Haus der Familie steht in Bonn. Die Kinder spielen. Anna Weber was here. Sie ist da."


@pytest.fixture
def annotate(run, tmp_path):
    def annotate(*arguments):
        result = run("annotate", *arguments, *LIGHT, "-o", "out.jsonl")
        assert result.code == 0, result.err
        return list(map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines()))

    return annotate


def mail(body, **options):
    message = EmailMessage()
    message["From"], message["To"] = "Zoë Hart <zoe@example.org>", "Leo Park <leo@example.org>"
    message.set_content(body, **options)
    return message.as_string()


def pdf(*pages):
    """A page is a list of lines, and an empty line is a gap."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"",
        b"<</Type/Font/Subtype/Type1/BaseFont/Courier>>",
    ]
    for lines in pages:
        shown = "".join(f"({line})Tj T* " for line in lines)
        data = zlib.compress(f"BT/F 10 Tf 12 TL 50 700 Td {shown}ET".encode())
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(data), data),
        ]
    kids = b" ".join(b"%d 0 R" % number for number in range(4, len(objects), 2))
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF\n"


def test_what_a_page_shows():
    assert read_page(PAGE).text == (
        "News\n\nHelen Diaz met Simon. She’s glad, and she thanked him.\n\n~~~\nShe > him\n\n~~~"
    )
    page = read_page("a<br>b <![if x]>c&nbsp;<code>it</code><blockquote>d & e</blockquote>")
    assert page.text == "a\nb c `it`\n\n> d & e"


def test_a_page_is_resolved_in_place(run, save, annotate):
    assert run("resolve", *LIGHT, stdin=PAGE.encode()).out == RESOLVED_PAGE
    (record,) = annotate(save("pages/news.html", PAGE).parent, "--chunk-size", "70")
    assert (record["text"], record["resolved"]) == (PAGE, RESOLVED_PAGE)
    mentions = record["entities"][0]["mentions"]
    assert [PAGE[m["start"] : m["end"]] for m in mentions] == ["H&#101;len <b>Diaz", "She", "she"]
    assert "<" not in "".join(chunk["resolved"] for chunk in record["chunks"])


@pytest.mark.parametrize("size", [40, 50_000])
def test_a_page_in_python(monkeypatch, size):
    monkeypatch.setattr(long_texts, "PIECE_CHARACTERS", size)
    page = (
        '<html><SCRIPT>say("Eva Lind left. She won.")</script><nav><a>Eva Lind</a></nav>\n'
        f'<img alt="a > b, as Tom said he would" src="{"QUJD" * 900}">\n'
        '    <p>The prize went to <a href="/a?b">Helen Diaz</a>.</p>\n'
        "    <p>&ldquo;Good.&rdquo; <i>She</i> thanked her&nbsp;team.</p></html>"
    )
    resolved = page.replace(">She<", ">Helen Diaz<").replace("her&", "Helen Diaz's&")
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("joint_coref", config={"weights": "light"})
    doc = parse_and_resolve(nlp, page)
    assert resolve_text(doc).text == resolved
    assert len(doc) < 30
    unprepared = resolve_text(nlp(page)).text
    assert unprepared.startswith(page.partition("<p>")[0]) and unprepared.count("Eva") == 2


def test_a_pasted_name_stays_text(run, save):
    page = save("a.html", "<p>Helen met Simon. She thanked him.</p>")
    names = save("names.csv", "name,aliases\nL<b>&,Helen\n")
    assert "L&lt;b&gt;&amp; thanked" in run("resolve", page, "--known-names", names, *LIGHT).out


@pytest.mark.parametrize(
    "options",
    [{"cte": "quoted-printable"}, {"cte": "base64"}, {"subtype": "html", "cte": "base64"}],
)
def test_a_mail_is_decoded(run, save, options):
    body = "Victor Hale ran the café for years and years on end. He kept all of the books. "
    out = run("resolve", save("a.eml", mail(body, **options)), *LIGHT).out
    assert out.startswith("From: Zoë Hart <zoe@example.org>\nTo: Leo Park")
    assert body.replace("He", "Victor Hale").strip() in out


def test_a_mail_is_known_under_any_name(run, save, annotate):
    raw = mail("Zoë ran the café. " * 9, cte="quoted-printable")
    assert "Zoë ran the café. " * 8 in run("resolve", *LIGHT, stdin=raw.encode()).out
    assert len(annotate(save("Inbox", f"From zoe Tue Mar  4 09:12:01 2025\n{raw}\n" * 2))) == 2


def multipart(kind, *parts):
    body = "".join(f"--{kind}\n{part}\n" for part in parts)
    return f"Content-Type: multipart/{kind}; boundary={kind}\n\n{body}--{kind}--\n"


PICTURE, HTML = "Content-Type: image/png\n\nPNG", "Content-Type: text/html\n\n<p>One Two</p>"
ATTACHED = "Content-Disposition: attachment\n\nThree"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (multipart("mixed", "\nOne", PICTURE, "\nTwo", ATTACHED), "One Two"),
        (multipart("alternative", "\n", multipart("related", HTML, PICTURE)), "One Two"),
        (multipart("alternative", "\nOne", HTML), "One"),
        (multipart("mixed", "Content-Type: message/rfc822\n\nFrom: Bo\n\nHi"), "From: Bo Hi"),
        *(
            (
                f"Content-Type: text/plain; charset={name}\n\nZoë’s café is open.",
                "Zoë’s café is open.",
            )
            for name in ("us-ascii", "iso-8859-1", "unknown-8bit")
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_all_that_a_mail_shows_is_read(body, text, encoding):
    source = Source(Path("a.eml"), print, content=f"From: Ann\n{body}".encode(encoding))
    assert documents.read_document(source).split()[2:] == text.split()


def test_each_mail_of_a_mailbox_is_a_document(run, save, annotate):
    bodies = ["One.\nFrom here on.\n", "Two.\n>From there.\n"]
    box = save("box.mbox", *(f"From zoe Tue Mar  4 09:12:01 2025\n{mail(b)}\n" for b in bodies))
    found = [(r["id"], r["text"].partition("\n\n")[2].strip()) for r in annotate(box)]
    assert found == [("box-1", "One.\nFrom here on."), ("box-2", "Two.\nFrom there.")]
    assert "annotate" in run("resolve", box).err


def test_a_word_file(annotate, tmp_path, save):
    docx = pytest.importorskip("docx")
    document = docx.Document()
    document.add_heading("Minutes")
    document.add_table(1, 2).cell(0, 1).text = "Helen met Simon."
    changes = (
        "<w:p %s><w:r><w:t>She </w:t></w:r><w:del><w:r><w:delText>left</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>thanked him.</w:t></w:r></w:ins></w:p>"
    )
    document.element.body.insert(2, docx.oxml.parse_xml(changes % docx.oxml.ns.nsdecls("w")))
    document.save(save("in/~$a.docx", "lock").with_name("a.docx"))
    (record,) = annotate("in")
    assert record["resolved"] == "Minutes\n\nHelen met Simon.\n\nHelen thanked Simon."


def test_a_pdf_keeps_its_paragraphs_across_lines_and_pages(annotate, tmp_path):
    pytest.importorskip("pypdfium2")
    first = ["Report, page 1", "", "A Heading", "The council met on Monday to hear of"]
    first += [
        "Helen and of the harbour, which is re-",
        "built.",
        "",
        "No vote was taken until the mayor of",
    ]
    second = ["Report, page 2", "", "Leeds had come in from the next room.", "", "The end."]
    (tmp_path / "a.pdf").write_bytes(pdf(first, second))
    assert annotate("a.pdf")[0]["text"].split("\n\n") == [
        "A Heading",
        "The council met on Monday to hear of Helen and of the harbour, which is rebuilt.",
        "No vote was taken until the mayor of Leeds had come in from the next room.",
        "The end.",
    ]


_PACKED = zlib.compress(b" " * 60_000)
_STREAM = b"%%PDF-1.4\n1 0 obj<</Filter[%s/FlateDecode]>>stream\n%s\nendstream"
_LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>/Root" % (b"o" * 32, b"u" * 32)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf([]), "scan"),
        ("a.pdf", pdf(["Hi"]).replace(b"/Root", _LOCK), "password"),
        ("a.pdf", pdf(["Hi"])[:40], "damaged"),
        ("a.pdf", pdf(["Hi"] * 10_000), "limit"),
        ("a.pdf", _STREAM % (b"/ASCII85Decode", base64.a85encode(_PACKED) + b"~>"), "limit"),
        ("a.pdf", _STREAM % (b"/FlateDecode", zlib.compress(_PACKED)), "limit"),
        ("a.docx", b"PK\x03\x04", "damaged"),
        ("a.eml", b"From: Ann\n" + multipart("encrypted", "\nx").encode(), "encrypted"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.eml", b"Just words.", "no headers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_names_the_cause(run, tmp_path, monkeypatch, name, data, cause):
    pytest.importorskip("docx"), pytest.importorskip("pypdfium2")
    monkeypatch.setattr(documents, "MAX_DOCUMENT_BYTES", 50_000)
    (tmp_path / name).write_bytes(data)
    result = run("resolve", name, *LIGHT)
    assert result.code == 1
    assert name in result.err and cause in result.err


def test_a_word_file_past_the_limit(run, tmp_path, monkeypatch):
    pytest.importorskip("docx")
    monkeypatch.setattr(documents, "MAX_DOCUMENT_BYTES", 50_000)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 50_001)
    assert "limit" in run("resolve", "a.docx").err


def test_without_the_extra_the_error_names_it(run, save, monkeypatch):
    monkeypatch.setitem(sys.modules, "docx", None)
    result = run("annotate", save("in/a.docx", "PK").parent, "-o", "out.jsonl", *LIGHT)
    assert result.code == 1
    assert "spacy-jointcoref[documents]" in result.err


def test_other_languages_are_skipped_and_named(run, save, tmp_path):
    for name, text in {"a": "Helen met Simon.", "b": GERMAN, "c": GERMAN}.items():
        save(f"in/{name}.txt", text)
    notes = run("annotate", "in", "-o", "out.csv", "--singletons", *LIGHT).err
    assert [name in notes for name in ("a.txt", "b.txt", "c.txt")] == [False, True, True]
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["coref_skipped"] for row in rows] == ["", "language", "language"]
    assert rows[1]["entities"] == "[]"
    assert "b.txt" in run("resolve", "in/b.txt", *LIGHT).err


def test_each_message_is_also_given_on_its_own(save, annotate):
    contents = ["Helen Diaz rang.", None, [{"type": "text", "text": "What did she want?"}]]
    messages = [{"role": "user", "content": content} for content in contents]
    (record,) = annotate(save("chat.jsonl", {"messages": messages}))
    assert record["resolved_turns"] == ["Helen Diaz rang.", "", "What did Helen Diaz want?"]
