"""Prepares a model and its examples for training."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, ref

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..archive import damaged, unpack
from ..clusters import read_clusters, read_info
from ..english.tables import Lexicon
from ..errors import CorefError
from ..features.space import FeatureSpace
from ..mentions.filters import DEFAULT_FILTERS
from ..mentions.reading import read_mentions
from ..models.scoring import Scorer
from ..models.storage import Resources, bundled_model
from ..pipeline.finder import MentionFinder
from ..resolving.analysis import batches
from .batch import Lesson
from .gold import read_gold

if TYPE_CHECKING:
    from ..pipeline.resolver import Resolver


def start_from_scratch(
    resolver: "Resolver",
    examples: Iterable[Example],
    nlp: Language | None,
    filters: tuple[str, ...] | None,
    lexicon_path: str | None,
) -> Resources:
    """Chooses the words that get weights, and sets the weights to their starting values."""
    earlier = []
    for _, component in nlp.pipeline if nlp else ():
        if component is resolver:
            break
        earlier.append(component)
    if filters is None:
        finders = [component for component in earlier if isinstance(component, MentionFinder)]
        filters = finders[-1].filters if finders else DEFAULT_FILTERS
    lexicon = _read_lexicon(Path(lexicon_path)) if lexicon_path else bundled_model().lexicon
    examples = list(examples)
    if not any(read_clusters(example.reference) for example in examples):
        raise _no_clusters()
    model = resolver.model
    space = model.attrs["space"] = FeatureSpace(model.attrs["space"].features)
    docs = (_parsed(example, earlier) for example in examples)
    space.fit(read_mentions(batch, lexicon, filters) for batch in batches(docs))
    model.initialize()
    return Resources(lexicon, filters, resolver.vocab.lang)


def _read_lexicon(path: Path) -> Lexicon:
    try:
        return Lexicon(unpack(path.read_bytes(), str(path))[1])
    except (OSError, KeyError) as error:
        raise damaged(str(path), error) from None


def _parsed(example: Example, components: Sequence[Any] = ()) -> Doc:
    """Best is the parse that the pipeline predicts, since users have no other."""
    if example.predicted.has_annotation("DEP"):
        return example.predicted
    if example.reference.has_annotation("DEP"):
        return example.reference.copy()
    doc = example.predicted.copy()
    for component in components:
        doc = component(doc)
    return doc


def _no_clusters() -> CorefError:
    return CorefError(
        "The training examples hold no coreference. Put each gold cluster in "
        'reference.spans["coref_clusters_N"], or make the corpus with `jointcoref convert`.'
    )


class Lessons:
    """Featurized batches, each kept as long as its first reference Doc lives.

    A batch that returns with the same documents is not featurized again.
    """

    def __init__(self) -> None:
        self._kept: WeakKeyDictionary[Doc, tuple[list[ref[Doc]], Lesson]] = WeakKeyDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        return Lessons, ()

    def get(
        self,
        examples: Sequence[Example],
        model: Scorer,
        resources: Resources,
        rules: Sequence[str],
        prefix: str,
    ) -> Lesson:
        references = [example.reference for example in examples]
        held, lesson = self._kept.get(references[0], ([], None))
        if lesson is None or [reference() for reference in held] != references:
            for example in examples:
                _check_texts(example)
            mentions = read_mentions(
                list(map(_parsed, examples)), resources.lexicon, resources.filters
            )
            gold = read_gold(mentions, references, prefix)
            lesson = Lesson(
                model.attrs["space"].graph(mentions, gold.needed(mentions)), gold, rules
            )
            sources = {read_info(doc).get("source", "user") for doc in references}
            resources.trained_on = sorted({*resources.trained_on, *sources})
            for reference in references:
                self._kept.pop(reference, None)
            self._kept[references[0]] = list(map(ref, references)), lesson
        return lesson


def _check_texts(example: Example) -> None:
    if example.predicted.text.rstrip() != example.reference.text.rstrip():
        raise CorefError(
            f"The two Docs of the example {example.reference.text[:40]!r} differ in their white "
            "space, so its clusters cannot be aligned. Make the predicted Doc from reference.text."
        )
