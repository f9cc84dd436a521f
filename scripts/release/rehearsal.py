"""Builds the sample on which `jointcoref train` rehearses, and checks that it did no harm."""

from collections import Counter

from spacy_jointcoref.text.clusters import INFO_KEY
from spacy_jointcoref.training.sample import FILE, HELD_OUT, REHEARSED

from ..command import ROOT, run
from ..data.model_labelled import written
from ..data.parsing import labelled_doc, load_base, save

_WORDS_A_KIND = 500


def main(base: str) -> None:
    nlp, docs = load_base(base), []
    for split in (REHEARSED, HELD_OUT):
        taken: Counter[str] = Counter()
        for item in written(split):
            kind = item.name.rpartition("_")[0]
            if taken[kind] < _WORDS_A_KIND:
                taken[kind] += len(item.text.split())
                docs.append(labelled_doc(nlp(item.text), item))
                docs[-1].spans[INFO_KEY].attrs["split"] = split
        print(f"{split}: {taken.total():,} words of {len(taken)} kinds")
    save(docs, ROOT / "spacy_jointcoref" / FILE)


if __name__ == "__main__":
    run(main, base="en_core_web_sm")
