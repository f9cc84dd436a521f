"""Builds the compact word tables from the public lexicons."""

import gc
import gzip
import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from spacy_jointcoref.english.words.lists import FEMININE, MASCULINE
from spacy_jointcoref.english.words.tables import COLUMNS, NOUN_SUPERSENSES, Lexicon, key_of
from spacy_jointcoref.files.archive import pack

from ..command import LEXICON, run
from ..train.encoders import encoder_folder
from ..train.word_vectors import word_vectors
from .downloads import find_data
from .sources import required
from .wordnet import Entries, read_wordnet

_MIN_PRONOUN_COUNT = 12
_MIN_BIRTHS = 40
_SHARE_EDGES = (0.08, 0.3, 0.6, 0.85)
_FEMININE_EDGES = (0.03, 0.2, 0.8, 0.97)

Counts = dict[str, list[int]]


def main(data: str, encoder: str) -> None:
    folder = find_data(data)
    if folder is None:
        LEXICON.unlink(missing_ok=True)
        print("No lexicons were fetched, so the model keeps the bundled word tables.")
        return
    print(f"Building the word tables from {folder}")
    # Collecting among the YAML's millions of small objects would triple the time.
    gc.disable()
    lexicon = build_lexicon(folder)
    LEXICON.parent.mkdir(exist_ok=True)
    LEXICON.write_bytes(pack({}, lexicon.arrays | word_vectors(encoder_folder(encoder), lexicon)))
    print(f"Wrote {len(lexicon['key']):,} words to {LEXICON}")


def build_lexicon(data: Path) -> Lexicon:
    for source in ("english-wordnet", "bergsma-lin", "ssa-baby-names", "gendered_words"):
        required(data / source)
    entries = read_wordnet(data / "english-wordnet/src/yaml")
    whole, first_words, last_words = _pronoun_counts(data / "bergsma-lin")
    _add_pronoun_shares(entries, last_words | whole)
    _add_name_genders(entries, _births(data / "ssa-baby-names/raw-data"), first_words)
    _add_noun_genders(entries, data / "gendered_words/gendered_words.json")
    by_key = {key_of(word): entries[word] for word in sorted(entries)}
    by_key[0] = {}
    keys = sorted(by_key)
    arrays = {
        name: np.array([by_key[key].get(name, 0) for key in keys], dtype)
        for name, dtype in COLUMNS.items()
    }
    return Lexicon({"key": np.array(keys, np.uint32), **arrays})


def _pronoun_counts(folder: Path) -> tuple[Counts, Counts, Counts]:
    """Masculine, feminine, neuter and plural counts of a word alone, first and last in a phrase."""
    whole: Counts = {}
    first_words: Counts = {}
    last_words: Counts = {}
    text = b"".join(gzip.decompress(path.read_bytes()) for path in sorted(folder.glob("*.gz")))
    for line in text.decode("utf-8", "replace").split("\n"):
        phrase, _, numbers = line.partition("\t")
        table = last_words if phrase[:2] == "! " else first_words if phrase[-2:] == " !" else whole
        word = phrase.strip("! ")
        if word.isalpha():
            counts = [int(number) for number in numbers.split()]
            if len(counts) == 4 and sum(counts) >= _MIN_PRONOUN_COUNT:
                table[word] = counts
    return whole, first_words, last_words


def _add_pronoun_shares(entries: Entries, counts: Counts) -> None:
    # "He" and "she" are summed: apart, their counts for occupations are stereotypes.
    for word, (masculine, feminine, neuter, plural) in counts.items():
        total = masculine + feminine + neuter + plural
        entries[word]["animate_share"] = _bucket((masculine + feminine) / total, _SHARE_EDGES)
        entries[word]["plural_share"] = _bucket(plural / total, _SHARE_EDGES)


def _births(folder: Path) -> Counts:
    births: Counts = defaultdict(lambda: [0, 0])
    for path in sorted(folder.glob("yob*.txt")):
        for line in path.read_text(encoding="utf-8").split():
            name, sex, count = line.split(",")
            births[name.lower()][sex == "F"] += int(count)
    return births


def _add_name_genders(entries: Entries, births: Counts, first_words: Counts) -> None:
    """Births cover the United States; the news adds given names from elsewhere."""
    for name, (masculine, feminine, neuter, plural) in first_words.items():
        is_common_word = "supersense" in entries.get(name, {})
        if masculine + feminine > 3 * (neuter + plural) and not is_common_word:
            # Pronoun counts are noisy, so they never make a gender certain.
            share = min(max(feminine / (masculine + feminine), 0.1), 0.9)
            entries[name]["name_gender"] = _bucket(share, _FEMININE_EDGES)
    for name, (boys, girls) in births.items():
        if boys + girls >= _MIN_BIRTHS:
            # Smoothed, so that a rare name's gender is not certain either.
            share = (girls + 15) / (boys + girls + 30)
            entries[name]["name_gender"] = _bucket(share, _FEMININE_EDGES)


def _add_noun_genders(entries: Entries, path: Path) -> None:
    """Only words with a counterpart, or a gendered ending: "priest" and "soprano" are jobs."""
    listed = json.loads(path.read_text(encoding="utf-8"))
    neutral = {item["word"] for item in listed if item["gender"] == "n"}
    for item in listed:
        word, gender = item["word"], {"m": MASCULINE, "f": FEMININE}.get(item["gender"])
        marked = word.endswith(("ess", "woman", "girl", "maid", "boy", "trix"))
        names_person = entries.get(word, {}).get("supersense") == NOUN_SUPERSENSES.index("person")
        generic = gender == MASCULINE and word.endswith(("man", "er", "or", "ist", "priest"))
        paired = "gender_map" in item and word not in neutral and not generic
        if gender and names_person and (marked or paired):
            entries[word]["noun_gender"] = gender


def _bucket(share: float, edges: tuple[float, ...]) -> int:
    return 1 + int(np.searchsorted(edges, share))


if __name__ == "__main__":
    run(main, data="", encoder="")
