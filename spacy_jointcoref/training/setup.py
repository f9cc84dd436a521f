"""Prepares a model and its examples for training."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary, ref

from spacy.tokens import Doc
from spacy.training import Example

from ..english.words.tables import Lexicon
from ..errors import CorefError
from ..files.archive import damaged, unpack
from ..model.bundled import bundled_model
from ..model.model import CorefModel
from ..text.batches import batches
from ..text.clusters import CANNOT_LINK_PREFIX, groups_under, read_clusters, read_info
from .batch import Batch
from .gold import read_gold

Component = Callable[[Doc], Doc]


def start_from_scratch(
    model: CorefModel,
    examples: Iterable[Example],
    earlier: Sequence[Component],
    lexicon: str | None,
) -> None:
    """`earlier` are the components before the resolver, which parse what has no parse."""
    model.lexicon = _read_lexicon(Path(lexicon)) if lexicon else bundled_model().lexicon
    examples = list(examples)
    check_examples(examples)
    model.start(map(model.read, batches(parsed(example, earlier) for example in examples)))


def _read_lexicon(path: Path) -> Lexicon:
    try:
        return Lexicon(unpack(path.read_bytes(), str(path))[1])
    except (OSError, KeyError) as error:
        raise damaged(str(path), error) from None


def parsed(example: Example, components: Sequence[Any] = ()) -> Doc:
    """Best is the parse that the pipeline predicts, since users have no other."""
    if example.predicted.has_annotation("DEP"):
        return example.predicted
    if example.reference.has_annotation("DEP"):
        return example.reference.copy()
    doc = example.predicted.copy()
    for component in components:
        doc = component(doc)
    return doc


def check_examples(examples: Sequence[Example]) -> None:
    for example in examples:
        _check_texts(example)
    references = [example.reference for example in examples]
    if not any(read_clusters(doc) or groups_under(doc, CANNOT_LINK_PREFIX) for doc in references):
        raise _no_clusters()


def _no_clusters() -> CorefError:
    return CorefError(
        "The training examples hold no coreference. Put each gold cluster in "
        'reference.spans["coref_clusters_N"], or make the corpus with `jointcoref convert`.'
    )


class BatchCache:
    """Featurized batches, each kept as long as its first reference Doc lives.

    A batch that returns with the same documents, and the same spans on them, is not featurized
    again.
    """

    def __init__(self) -> None:
        self._kept: WeakKeyDictionary[Doc, tuple[Any, Batch]] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        return BatchCache, ()

    def get(
        self, examples: Sequence[Example], model: CorefModel, rules: Sequence[str], prefix: str
    ) -> Batch:
        references = [example.reference for example in examples]
        state = [
            (ref(e.reference), _annotation(e.reference), _annotation(e.predicted)) for e in examples
        ]
        held, batch = self._kept.get(references[0], (None, None))
        if batch is None or held != state:
            for example in examples:
                _check_texts(example)
            mentions = model.read(list(map(parsed, examples)))
            gold = read_gold(mentions, references, prefix)
            batch = Batch(model.graph(mentions, gold.needed(mentions)), gold, rules)
            sources = {read_info(doc).get("source", "user") for doc in references}
            model.trained_on = sorted({*model.trained_on, *sources})
            for reference in references:
                self._kept.pop(reference, None)
            self._kept[references[0]] = state, batch
        return batch


def _annotation(doc: Doc) -> int:
    """A hash of all that an edit could change."""
    groups: Iterable[tuple[str, Any]] = doc.spans.items()
    spans = tuple((key, *((s.start, s.end, s.label) for s in group)) for key, group in groups)
    parse = doc.to_array(["ORTH", "TAG", "HEAD", "DEP", "ENT_TYPE"]).tobytes()
    return hash((spans, parse, read_info(doc).get("scope")))


def _check_texts(example: Example) -> None:
    if example.predicted.text.rstrip() != example.reference.text.rstrip():
        raise CorefError(
            f"The two Docs of the example {example.reference.text[:40]!r} differ in their white "
            "space, so its clusters cannot be aligned. Make the predicted Doc from reference.text."
        )
