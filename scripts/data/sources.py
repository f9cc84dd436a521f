"""The public corpora, read from a data folder. Their test splits are never opened."""

import csv
import gzip
import json
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from spacy_jointcoref.corpus import read_documents
from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.training.gold import LISTED, MARKED, PRONOUNS

from .parsing import Labelled, Range

NONCOMMERCIAL_GENRES = ("essay", "fiction", "letter", "podcast", "whow")
NONCOMMERCIAL_SOURCE = "ontogum-noncommercial"
RESTRICTED_SOURCE = "ontogum-restricted"
"""Texts of OpenStax and the Santa Barbara corpus, whose own terms are narrower than GUM's."""
_RESTRICTED_ORIGINS = re.compile(r"meta::sourceURL = .*(openstax|linguistics\.ucsb|SBCSAE)")
# Fold 0 of Bamman, Lewke and Mansoor (2020), by Project Gutenberg number.
_LITBANK_SPLITS = {
    "dev": (44, 60, 158, 208, 351, 768, 940, 2814, 6053, 15265),
    "test": (238, 271, 711, 730, 1023, 1155, 1661, 2807, 6593, 16357),
}
_CRAFT_CHARACTERS = 4500
_GAP_FILES = {"train": "gap-development.tsv", "dev": "gap-validation.tsv"}


def genre_of(name: str) -> str:
    return name.split("_")[1]


def ontogum(data: Path, split: str) -> list[Labelled]:
    """The split is train or dev. Reddit's documents are left out, as their words are blanked."""
    listing = required(data / "gum" / "splits.md").read_text(encoding="utf-8")
    section = re.split(r"^## ", listing.partition(f"## {split}\n")[2], flags=re.MULTILINE)[0]
    names = re.findall(r"GUM_\w+", section)
    folder = data / "gum/coref/ontogum/conllu"
    if blanked := sum(genre_of(name) == "reddit" for name in names):
        print(f"OntoGUM {split}: skipping {blanked} Reddit documents, whose words are blanked.")
    return [
        Labelled.of(document, _source_of(data, name))
        for name in names
        if genre_of(name) != "reddit"
        for document in read_documents(required(folder / f"{name}.conllu"), notify=_ignore)
    ]


def _source_of(data: Path, name: str) -> str:
    if genre_of(name) in NONCOMMERCIAL_GENRES:
        return NONCOMMERCIAL_SOURCE
    document = required(data / f"gum/dep/{name}.conllu").read_text(encoding="utf-8")
    return RESTRICTED_SOURCE if _RESTRICTED_ORIGINS.search(document) else "ontogum"


def litbank(data: Path, split: str) -> list[Labelled]:
    def split_of(path: Path) -> str:
        number = int(path.name.partition("_")[0])
        return next((name for name, ids in _LITBANK_SPLITS.items() if number in ids), "train")

    return [
        Labelled.of(document, "litbank", MARKED)
        for path in sorted(required(data / "litbank/coref/conll").glob("*.conll"))
        if split_of(path) == split
        for document in read_documents(path)
    ]


def gum_entities(data: Path, name: str) -> list[tuple[int, int, str]]:
    """Every mention in GUM's own scheme, singletons too, with its entity type."""
    (document,) = read_documents(required(data / f"gum/dep/{name}.conllu"), notify=_ignore)
    offsets = document.offsets()
    return [
        (offsets[start][0], offsets[end - 1][1], entity_type)
        for (start, end), entity_type in document.types.items()
    ]


def tne(data: Path, split: str) -> list[Labelled]:
    with gzip.open(required(data / f"TNE/data/{split}-v1.1.jsonl.gz")) as file:
        return [_tne_article(json.loads(line)) for line in file]


def _tne_article(record: dict[str, Any]) -> Labelled:
    phrases = {each["id"]: (each["first_char"], each["last_char"]) for each in record["nps"]}
    clusters = [sorted(phrases[member] for member in each["members"]) for each in record["coref"]]
    linked = {mention for cluster in clusters for mention in cluster}
    clusters += [[phrase] for phrase in phrases.values() if phrase not in linked]
    return Labelled(record["id"], "tne", record["text"], clusters, scope=LISTED)


def craft(data: Path) -> list[Labelled]:
    """The opening of each article, where its prose is most like that of other reports."""
    files = sorted(required(data / "CRAFT/coreference-annotation/knowtator-2").glob("*.xml"))
    return [_craft_opening(file, data / f"CRAFT/articles/txt/{file.stem}.txt") for file in files]


def _craft_opening(annotations: Path, article: Path) -> Labelled:
    text = article.read_text(encoding="utf-8")
    text = text[: text.rfind("\n", 0, _CRAFT_CHARACTERS)]
    root = ElementTree.parse(annotations).getroot()
    extents = {}
    for annotation in root.iter("annotation"):
        parts = [(int(s.attrib["start"]), int(s.attrib["end"])) for s in annotation.iter("span")]
        if len(parts) == 1 and parts[0][1] <= len(text):
            extents[annotation.get("id")] = parts[0]
    spans = {
        vertex.get("id"): extents.get(vertex.get("annotation")) for vertex in root.iter("vertex")
    }
    chains: dict[str, set[Range]] = {}
    for triple in root.iterfind(".//triple[@property='Coreferring strings']"):
        ends = (spans.get(triple.get(side)) for side in ("subject", "object"))
        chains.setdefault(triple.attrib["subject"], set()).update(filter(None, ends))
    clusters = [sorted(chain) for chain in chains.values() if chain]
    return Labelled(article.stem, "craft", text, clusters, scope=MARKED)


def gap(data: Path, split: str) -> list[Labelled]:
    path = required(data / "gap-coreference" / _GAP_FILES[split])
    with path.open(encoding="utf-8", newline="") as file:
        return [
            _gap_snippet(row)
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def _gap_snippet(row: dict[str, str]) -> Labelled:
    pronoun, *names = (
        (start := int(row[f"{column}-offset"]), start + len(row[column]))
        for column in ("Pronoun", "A", "B")
    )
    meant = [name for name, side in zip(names, "AB", strict=True) if row[f"{side}-coref"] == "TRUE"]
    clusters = [sorted([*meant, pronoun])] if meant else []
    apart = [pronoun, *(name for name in names if name not in meant)]
    return Labelled(row["ID"], "gap", row["Text"], clusters, scope=PRONOUNS, apart=apart)


def user_corpus(path: str) -> list[Labelled]:
    """A file or a folder, in any format that `jointcoref convert` reads."""
    items = [Labelled.of(document, "user") for document in read_documents(path, notify=print)]
    if not any(len(cluster) > 1 for item in items for cluster in item.clusters):
        raise CorefError(f"{path} holds no coreference. Give a corpus with gold clusters.")
    return items


def required(path: Path) -> Path:
    if not path.exists():
        raise CorefError(
            f"{path} is missing. Run `spacy project assets` to fetch the corpora, or give the "
            "folder that holds them with --vars.data."
        )
    return path


def _ignore(note: str) -> None:
    """GUM's notes are all about empty nodes, which hold no coreference."""
