"""Converts and parses the training, dev and test documents, into corpus/."""

import json
import random
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.text.clusters import SPEAKERS_KEY

from ..command import ABOUT, CORPUS, PARSES, is_on, run
from . import augment, model_labelled, partial_sources, sources
from .downloads import find_data
from .parsing import Labelled, load_base, parse, save
from .sample import read_sample

_HELD_OUT_EVERY = {"ontogum": 14, "litbank": 20, "gap": 13, "tne": 30}
_LOWERED_EVERY = {"ontogum": 4, "gap": 6, "tne": 40}
_EXCERPTS_EVERY = {"ontogum": 1, "litbank": 1, "tne": 6}
_RENAMED, _RENAMED_EVERY = 600, 5
_WINOGRANDE, _CANARD, _REDOCRED = 3000, 600, 1200
HELD_OUT = CORPUS / "held_out.spacy"
SAMPLE_WARNING = (
    "No corpora were found, so this uses the small model-labelled sample in assets/. It shows that "
    "the steps work; the model and its scores are of no use. For a real model, run `spacy project "
    "assets` first, or give --vars.data or --vars.train."
)


def main(data: str, train: str, dev: str, test: str, base: str, noncommercial: str) -> None:
    everything = is_on(noncommercial, "noncommercial")
    if bool(train) != bool(dev) or (test and not train):
        raise CorefError("Your own corpus needs both --vars.train and --vars.dev. Give the two.")
    folder = None if train else find_data(data)
    nlp = load_base(base)
    held_out: dict[str, list[Labelled]]
    if train:
        kind, held_out = "user", {"dev": sources.user_corpus(dev)}
        held_out |= {"test": sources.user_corpus(test)} if test else {}
        parts = {"user": parse(sources.user_corpus(train), nlp, PARSES, "train")}
    elif folder:
        kind, held_out = "public", {"dev": sources.ontogum(folder, "dev")}
        parts = public_docs(folder, nlp, everything)
    else:
        print(SAMPLE_WARNING)
        kind, held_out = "sample", {"dev": read_sample("dev")}
        parts = {"sample": parse(read_sample("train"), nlp, PARSES, "the sample")}

    ABOUT.unlink(missing_ok=True)
    (CORPUS / "test.spacy").unlink(missing_ok=True)
    shutil.rmtree(CORPUS / "train", ignore_errors=True)
    files = {f"train/{name}": docs for name, docs in parts.items()}
    files |= {name: parse(items, nlp, PARSES, name) for name, items in held_out.items()}
    for name, docs in files.items():
        save(docs, CORPUS / f"{name}.spacy")
        print(f"{name}: {len(docs):,} documents, {sum(map(len, docs)):,} tokens")
    n_tokens = sum(len(doc) for docs in parts.values() for doc in docs)
    ABOUT.write_text(json.dumps({"kind": kind, "base": base, "tokens": n_tokens}))


def public_docs(data: Path, base: Language, noncommercial: bool) -> dict[str, list[Doc]]:
    """The training documents by corpus. Some are held out, to learn the two models' mix on."""
    usable = [
        "ontogum",
        *([sources.NONCOMMERCIAL_SOURCE, sources.RESTRICTED_SOURCE] * noncommercial),
    ]
    items = {
        "ontogum": [
            replace(item, entities=sources.gum_entities(data, item.name))
            for item in sources.ontogum(data, "train")
            if item.source in usable
        ],
        "litbank": sources.litbank(data, "train"),
        "gap": sources.gap(data, "train"),
        "tne": sources.tne(data, "train"),
        "craft": sources.craft(data),
        **new_kinds(data),
    }
    docs = {name: parse(own, base, PARSES, name) for name, own in items.items()}
    # Most users give no speakers, and some do.
    for doc in docs["ontogum"][::2]:
        doc.spans.pop(SPEAKERS_KEY, None)
    held_out = parse(model_labelled.both(data, "held_out"), base, PARSES, "held out")
    for name, step in _HELD_OUT_EVERY.items():
        held = slice(step // 2, None, step)
        held_out += docs[name][held]
        del docs[name][held], items[name][held]
    save(held_out, HELD_OUT)

    rng = random.Random(0)
    common = augment.common_words(items["litbank"] + items["ontogum"])
    named = items["gap"][-_RENAMED:] + items["written"][::_RENAMED_EVERY]
    renamed = [augment.with_unfamiliar_names(each, rng, common) for each in named]
    lowered = [each for name, step in _LOWERED_EVERY.items() for each in items[name][::step]]
    excerpted = [doc for name, step in _EXCERPTS_EVERY.items() for doc in docs[name][::step]]
    return docs | {
        "excerpts": [each for doc in excerpted for each in augment.excerpts(doc, rng)],
        "renamed": parse(renamed, base, PARSES, "invented names"),
        "lower_case": parse(list(map(augment.in_lower_case, lowered)), base, PARSES, "lower case"),
        "given_mentions": augment.with_given_mentions(docs["ontogum"], rng),
    }


def new_kinds(data: Path) -> dict[str, list[Labelled]]:
    """The kinds of text and of link that the coreference corpora lack."""
    return {
        "written": model_labelled.written("train"),
        "corrected": model_labelled.corrected(data, "train"),
        "redocred": partial_sources.redocred(data)[:_REDOCRED],
        "winogrande": partial_sources.winogrande(data)[:_WINOGRANDE],
        "canard": partial_sources.canard(data, model_labelled.origins_of_dev(data))[:_CANARD],
    }


def read_about() -> dict[str, Any]:
    if not ABOUT.exists():
        raise CorefError("There is no corpus yet. Run `spacy project run train`.")
    return json.loads(ABOUT.read_text())


if __name__ == "__main__":
    run(main, data="", train="", dev="", test="", base="en_core_web_sm", noncommercial="false")
