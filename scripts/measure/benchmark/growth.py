"""Inputs to the library on which time or memory could grow faster than their length."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_jointcoref import render_html, resolve_turn
from spacy_jointcoref.text.clusters import CANNOT_LINK_PREFIX, read_info
from spacy_jointcoref.text.long_texts import split_text

from ...data.parsing import load_base
from . import texts
from .measuring import BASE, WARM_UP, peak_mebibytes, timed
from .scaling import Case, Trial

_EXCERPT = 100_000
_PARSED_AT_ONCE = 10_000
_WORDS_A_ZONE = 500
_TURNS = 20


def _base_and_resolver(**config: Any) -> tuple[Language, Any]:
    """The pipeline does not run the resolver, so that each can be timed alone."""
    nlp = load_base(BASE)
    resolver = nlp.add_pipe("joint_coref", config=config)
    nlp(WARM_UP)
    nlp.disable_pipe("joint_coref")
    return nlp, resolver


def _copies(docs: list[Doc], count: int) -> Doc:
    return Doc.from_docs(docs * count, exclude=["tensor"])  # type: ignore[call-arg]


def cannot_link_group(trial: Trial) -> tuple[float, str]:
    nlp, resolver = _base_and_resolver()
    sentence = nlp("The clerk left.")
    doc = _copies([sentence], trial.size)
    doc.spans[CANNOT_LINK_PREFIX] = [doc[at : at + 2] for at in range(0, len(doc), len(sentence))]
    return timed(lambda: resolver(doc))[1], ""


def memory_zone(trial: Trial) -> tuple[float, str]:
    nlp = load_base(BASE)
    prepare = nlp.add_pipe("joint_coref_prepare", first=True)

    def work(start: int, end: int) -> None:
        for first in range(start, end, _WORDS_A_ZONE):
            glued = (f"a{number}.--b{number}" for number in range(first, first + _WORDS_A_ZONE))
            with nlp.memory_zone():
                prepare(nlp.make_doc(" ".join(glued)))

    work(-_WORDS_A_ZONE, 0)
    before = peak_mebibytes()
    seconds = timed(lambda: work(0, trial.size))[1]
    return seconds, f"rose by {peak_mebibytes() - before:.0f} MiB"


def similar_lines(trial: Trial) -> tuple[float, str]:
    nlp, resolver = _base_and_resolver(decoder="ilp")
    doc = nlp(
        "".join(f"- Ann sent report {n} to Bob, and he read it.\n" for n in range(trial.size))
    )
    seconds = timed(lambda: resolver(doc))[1]
    return seconds, f"gap {read_info(doc)['gap']:.2%}"


def _resolved_fiction(trial: Trial) -> tuple[Any, Doc, float]:
    """Copies of one excerpt, which spares most of the parsing."""
    nlp, resolver = _base_and_resolver()
    pieces = split_text(texts.fiction(trial.data, _EXCERPT), _PARSED_AT_ONCE)
    doc = _copies(list(nlp.pipe(pieces, batch_size=1)), trial.size // _EXCERPT)
    return resolver, *timed(lambda: resolver(doc))


def explain_all(trial: Trial) -> tuple[float, str]:
    resolver, doc, resolving = _resolved_fiction(trial)
    seconds = timed(lambda: resolver.explain_all(doc))[1]
    return seconds, f"{seconds / resolving:.1f} times the resolving"


def explained_page(trial: Trial) -> tuple[float, str]:
    resolver, doc, _ = _resolved_fiction(trial)
    page, seconds = timed(lambda: render_html(doc, resolver=resolver))
    return seconds, f"{len(page.encode()) / 1e6:.1f} MB"


def single_calls(trial: Trial) -> tuple[float, str]:
    nlp, resolver = _base_and_resolver()
    docs = list(nlp.pipe(texts.sentences(trial.data)[: trial.size], batch_size=50))
    seconds = timed(lambda: [resolver(doc) for doc in docs])[1]
    return seconds, f"{1000 * seconds / len(docs):.1f} ms a call"


def chat_turn(trial: Trial) -> tuple[float, str]:
    nlp, _ = _base_and_resolver()
    nlp.enable_pipe("joint_coref")
    pair = [
        {"role": "user", "content": "Who built the bridge, and what did it cost?"},
        {"role": "assistant", "content": "The town hired Ann Lee. She drew the plans. " * 30},
    ]
    messages = pair * (trial.size // 2) + pair[:1]
    seconds = timed(lambda: [resolve_turn(nlp, messages) for _ in range(_TURNS)])[1]
    return seconds, f"{1000 * seconds / _TURNS:.0f} ms a turn"


CASES = {
    "turn": Case(chat_turn, 200, "messages"),
    "cannot-link": Case(cannot_link_group, 4000, "spans"),
    "memory-zone": Case(memory_zone, 2000, "new words"),
    "ilp": Case(similar_lines, 57, "lines"),
    "explain-all": Case(explain_all, _EXCERPT, "characters", reads_corpora=True),
    "page": Case(explained_page, _EXCERPT, "characters", reads_corpora=True),
    "single-call": Case(single_calls, 100, "sentences", reads_corpora=True),
}
