"""Public corpora that were made for other tasks, and label only a few of a text's links."""

import json
import random
import re
from collections.abc import Collection, Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from typing import Any

from spacy_jointcoref.corpus.spacing import guess_spaces
from spacy_jointcoref.training.gold import LISTED, PRONOUNS

from .parsing import Labelled, Range
from .sources import required

CANARD = "canard/data/release/dev.json"
_DOCRED_TYPES = {
    "PER": "person",
    "ORG": "organization",
    "LOC": "place",
    "TIME": "time",
    "MISC": "abstract",
}
_PRONOUN = re.compile(r"\b(he|him|his|she|her|it|its|they|them|their)\b", re.IGNORECASE)
_VERB_NEXT = re.compile(r" (is|was|are|were|has|have|had|did|does|could|\w+ed)(n't)?\b")
_WORD = re.compile(r"\w+|[^\w\s]")


def redocred(data: Path) -> list[Labelled]:
    """The openings of articles, with their names clustered and typed."""
    files = sorted(required(data / "Re-DocRED/data").glob("*_revised.json"))
    return [_article(record) for file in files for record in json.loads(file.read_bytes())]


def _article(record: dict[str, Any]) -> Labelled:
    words = [word for sentence in record["sents"] for word in sentence]
    firsts = [0, *accumulate(map(len, record["sents"]))]
    spaced = list(map(str.__add__, words, guess_spaces(words, firsts[:-1])))
    spaced = [own.strip() if "-" in words[n : n + 2] else own for n, own in enumerate(spaced)]
    starts = [0, *accumulate(map(len, spaced))]
    clusters, typed, seen = [], [], set[Range]()
    for names in record["vertexSet"]:
        ranges = {tuple(firsts[name["sent_id"]] + n for n in name["pos"]) for name in names}
        own = {(starts[a], starts[b - 1] + len(words[b - 1])) for a, b in ranges} - seen
        if own and (kind := _DOCRED_TYPES.get(names[0]["type"])):
            clusters.append(sorted(own))
            typed += [(*mention, kind) for mention in own]
            seen |= own
    text = "".join(spaced).rstrip()
    return Labelled(record["title"], "redocred", text, clusters, scope=LISTED, entities=typed)


def winogrande(data: Path) -> list[Labelled]:
    """Each sentence with a pronoun in its blank, where one fits both candidates."""
    return [item for record in _winogrande_records(data) for item in _filled(record)]


def winogrande_sentences(data: Path) -> Iterator[str]:
    """The other sentences, with their answers written out. They have pronouns of their own."""
    for record in _winogrande_records(data):
        if _PRONOUN.search(record["sentence"]) and not any(_filled(record)):
            yield record["sentence"].replace("_", record[f"option{record['answer']}"])


def _winogrande_records(data: Path) -> Iterator[dict[str, str]]:
    lines = required(data / "WinoGrande/data/train_l.jsonl").read_bytes().splitlines()
    return map(json.loads, lines)


def _filled(record: dict[str, str]) -> Iterator[Labelled]:
    before, after = record["sentence"].split("_", 1)
    options = record["option1"], record["option2"]
    found = [re.search(rf"\b{re.escape(option)}\b", before) for option in options]
    plural = {option.endswith("s") and not option.endswith("ss") for option in options}
    if all(option.istitle() for option in options):
        # The encoder sees one form for both, and a pronoun in the sentence tells the gender.
        told = re.findall(r"\b(?:(he|him|his)|she|her)\b", before + after)
        pronoun = ("he" if told[0] else "she") if told else ""
    else:
        before, articles = re.subn(r"\b[Tt]he $", "", before)
        pronoun = ("they" if True in plural else "it") if articles and len(plural) == 1 else ""
    is_subject = re.search(r"(\b(because|so|but|since|as|and|although|though)|[.,]) $", before)
    if pronoun and is_subject and _VERB_NEXT.match(after) and found[0] and found[1]:
        pronoun = pronoun.title() if before.endswith(". ") else pronoun
        place, answer = (len(before), len(before) + len(pronoun)), int(record["answer"])
        meant, other = (found[0].span(), found[1].span())[:: 1 if answer == 1 else -1]
        text, name = before + pronoun + after, record["qID"]
        yield Labelled(name, "winogrande", text, [[meant, place]], [], PRONOUNS, [place, other])


def chat_of(record: dict[str, Any]) -> str:
    return "\n\n".join([*record["History"], record["Question"]])


def longest_chats(data: Path, avoided: Collection[str]) -> Iterable[dict[str, Any]]:
    """Each conversation once, with all its turns."""
    records = json.loads(required(data / CANARD).read_bytes())
    return {r["QuAC_dialog_id"]: r for r in records if r["History"][0] not in avoided}.values()


def canard(data: Path, avoided: Collection[str]) -> list[Labelled]:
    """Follow-up questions whose rewrite puts a phrase of the chat in the place of a pronoun."""
    records = json.loads(required(data / CANARD).read_bytes())
    kept = [r for r in records if len(r["History"]) <= 8 and r["History"][0] not in avoided]
    random.Random(0).shuffle(kept)
    return [item for record in kept for item in _rewritten(record)]


def _rewritten(record: dict[str, Any]) -> Iterator[Labelled]:
    text, rewrite = chat_of(record), record["Rewrite"]
    offset = len(text) - len(record["Question"])
    asked, said = list(_WORD.finditer(text, offset)), list(_WORD.finditer(rewrite))
    before, after = ([word[0].lower() for word in own] for own in (asked, said))
    matcher = SequenceMatcher(None, before, after)
    for change, a, b, c, d in matcher.get_opcodes():
        if change == "replace" and b == a + 1 and _PRONOUN.fullmatch(asked[a][0]):
            phrase = re.sub("['’]s?$", "", rewrite[said[c].start() : said[d - 1].end()])
            if phrase and (start := text.rfind(phrase, 0, offset)) >= 0:
                cluster = [(start, start + len(phrase)), asked[a].span()]
                yield Labelled(record["QuAC_dialog_id"], "canard", text, [cluster], scope=PRONOUNS)
                return
