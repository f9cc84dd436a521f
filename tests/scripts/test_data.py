import random
import re

import pytest
from spacy.tokens import Doc

from scripts.data import model_labelled, sources
from scripts.data.augment import excerpts, with_unfamiliar_names
from scripts.data.parsing import Labelled
from scripts.data.sample import read_sample
from scripts.data.wordnet import read_wordnet
from scripts.measure.report.bench import with_interval
from scripts.measure.report.robustness import as_an_old_ebook, as_one_text
from spacy_jointcoref.english.words.tables import FRAMES, NOUN_SUPERSENSES, key_of
from spacy_jointcoref.text.clusters import read_clusters, write_clusters


def mention_texts(item):
    return [[item.text[start:end] for start, end in cluster] for cluster in item.clusters]


def test_invented_names_keep_the_labels_in_place():
    text = "Mrs Anna Hale met Beth. Hale said she left."
    snippet = Labelled("a", "gap", text, [[(0, 13), (34, 37)]], apart=[(34, 37), (18, 22)])
    renamed = with_unfamiliar_names(snippet, random.Random(0))
    [[name, pronoun]] = mention_texts(renamed)
    other = renamed.text[slice(*renamed.apart[1])]
    assert renamed.text == f"{name} met {other}. {name.split()[2]} said {pronoun} left."
    assert not {"Anna", "Hale", "Beth"} & set(renamed.text.replace(".", "").split())


def test_an_excerpt_has_a_link_and_no_pronoun_without_its_name(base, monkeypatch):
    monkeypatch.setattr("scripts.data.augment._EXCERPT_SENTENCES", (1,))
    words = "Rain fell . Ida hid her map . She lost her way .".split()
    doc = Doc(base.vocab, words, sent_starts=[n in (0, 3, 8) for n in range(len(words))])
    write_clusters(doc, [[(3, 4), (5, 6), (8, 9), (10, 11)]], source="tne", scope="listed")
    [excerpt] = excerpts(doc, random.Random(0))
    assert [[span.text for span in group] for group in read_clusters(excerpt)] == [["Ida", "her"]]
    assert excerpt.spans["coref_info"].attrs["scope"] == "listed"


def test_messy_and_joined_texts_keep_their_mentions():
    joined = as_one_text(read_sample("train"))
    assert mention_texts(joined) == [
        c for item in read_sample("train") for c in mention_texts(item)
    ]
    messy = as_an_old_ebook(joined, random.Random(0))
    assert {"\r", "_", "“"} <= set(messy.text)
    tidied = [[" ".join(m.replace("_", "").split()) for m in c] for c in mention_texts(messy)]
    assert tidied == mention_texts(joined)


def test_an_interval_brackets_its_score():
    # The mean of 100 fair coins has a standard error of 5 in 100.
    printed = with_interval([0, 1] * 50, sum)
    assert list(map(float, re.findall(r"[\d.]+", printed))) == pytest.approx([50, 40, 60], abs=1.5)


def test_wordnet_entries(tmp_path):
    files = {
        "noun.animal.yaml": "1-n: {members: [beast]}\n2-n: {members: [dog], hypernym: [1-n]}",
        "verb.motion.yaml": "3-v: {members: [run]}",
        "entries-a.yaml": "beast: {n: {sense: [{synset: 1-n}]}}\n"
        "dog: {n: {sense: [{synset: 2-n, derivation: ['run%2:38']}]}}\n"
        "run: {v: {sense: [{synset: 3-v, subcat: [via]}]}}",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    beast, dog, run = map(read_wordnet(tmp_path).get, ("beast", "dog", "run"))
    assert beast["sense_0"] < dog["sense_0"] < beast["sense_0"] + beast["sense_size_0"]
    assert (NOUN_SUPERSENSES[dog["supersense"]], dog["source_verb"]) == ("animal", key_of("run"))
    assert FRAMES[run["subject_frame"]] == "somebody"


@pytest.mark.parametrize(("split", "size"), [("train", 80), ("dev", 10)])
def test_litbanks_splits(shared_data, split, size):
    assert len(sources.litbank(shared_data, split)) == size


def test_every_written_document_has_balanced_marks_and_one_split():
    splits = [model_labelled.written(split) for split in ("train", "held_out", "dev")]
    names = [item.name for items in splits for item in items]
    assert len(names) == len(set(names)) and all(splits)
    assert not [item.name for items in splits for item in items if set("[|]") & set(item.text)]


def test_a_chats_roles_become_speakers():
    chat = next(item for item in model_labelled.written("train") if item.turns)
    assert "User:" not in chat.text and chat.turns[0][2] == "user"
    assert "\n\n".join(chat.text[start:end] for start, end, _ in chat.turns) == chat.text
