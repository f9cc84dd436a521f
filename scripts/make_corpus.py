"""Converts and parses the training, dev and test documents, into corpus/."""

import json
import random
import shutil
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_jointcoref.clusters import SPEAKERS_KEY
from spacy_jointcoref.errors import CorefError

from . import augment, sources
from .command import ABOUT, CORPUS, PARSES, is_on, run
from .downloads import find_data
from .drills import drills
from .parsing import Labelled, load_base, parse, save
from .sample import read_sample

_DRILLS = 1500
_RENAMED_SNIPPETS = 700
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
        parts = public_training_docs(folder, nlp, everything)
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


def public_training_docs(data: Path, base: Language, noncommercial: bool) -> dict[str, list[Doc]]:
    everything = sources.ontogum(data, "train")
    usable = [i for i in everything if noncommercial or i.source != sources.NONCOMMERCIAL_SOURCE]
    ontogum = parse(usable, base, PARSES, "OntoGUM")
    # Most users give no speakers, and some do.
    for doc in ontogum[::2]:
        doc.spans.pop(SPEAKERS_KEY, None)
    rng, gap = random.Random(0), sources.gap(data, "train")
    renamed = [augment.with_unfamiliar_names(each, rng) for each in gap[-_RENAMED_SNIPPETS:]]
    drilled = parse(drills(_DRILLS, rng), base, PARSES, "drills")
    return {
        "ontogum": ontogum,
        "litbank": parse(sources.litbank(data, "train"), base, PARSES, "LitBank"),
        "gap": parse(gap, base, PARSES, "GAP"),
        "gap_renamed": parse(renamed, base, PARSES, "GAP with invented names"),
        "drills": drilled,
        "given_mentions": augment.with_given_mentions(ontogum + drilled[::5], rng),
    }


def read_about() -> dict[str, Any]:
    if not ABOUT.exists():
        raise CorefError("There is no corpus yet. Run `spacy project run train`.")
    return json.loads(ABOUT.read_text())


if __name__ == "__main__":
    run(main, data="", train="", dev="", test="", base="en_core_web_sm", noncommercial="false")
