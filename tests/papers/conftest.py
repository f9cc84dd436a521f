import pytest
import spacy

from scripts.data.parsing import parse, save
from scripts.data.sample import read_sample, unmark
from scripts.measure.papers.systems import system_config
from spacy_jointcoref.english.mentions.finder import Finder, find_parsed_phrases
from spacy_jointcoref.english.mentions.reading import read_mentions
from spacy_jointcoref.model.bundled import bundled_model
from spacy_jointcoref.training.batch import Batch
from spacy_jointcoref.training.gold import read_gold
from spacy_jointcoref.training.reader import ParsedCorpus


@pytest.fixture(scope="session")
def blank():
    return spacy.blank("en")


@pytest.fixture(scope="session")
def sample_files(base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    for split in ("train", "dev"):
        save(parse(read_sample(split), base, folder, split), folder / f"{split}.spacy")
    return {split: str(folder / f"{split}.spacy") for split in ("train", "dev")}


@pytest.fixture(scope="session")
def examples_of(base, blank, tmp_path_factory):
    """Examples with gold mentions, from texts in the sample's markup."""
    folder = tmp_path_factory.mktemp("marked")

    def make(*marked):
        file = folder / "marked.spacy"
        save(parse([unmark(text, "marked") for text in marked], base, folder, "texts"), file)
        return list(ParsedCorpus(str(file), gold_mentions=True, speakers=True)(blank))

    return make


@pytest.fixture(scope="session")
def mentions_of(examples_of):
    def make(*marked):
        docs = [example.predicted for example in examples_of(*marked)]
        return read_mentions(docs, Finder(find_parsed_phrases, (), bundled_model().lexicon, False))

    return make


@pytest.fixture(scope="session")
def system(blank):
    """A system's untrained resolver."""

    def make(name, **overrides):
        overrides = {
            f"components.joint_coref.{key.replace('__', '.')}": value
            for key, value in overrides.items()
        }
        config = system_config(name, overrides)
        settings = dict(config["components"]["joint_coref"])
        return blank.create_pipe(settings.pop("factory"), config=settings)

    return make


@pytest.fixture(scope="session")
def batch_for():
    """Gives a model zero weights, and returns one batch over all the examples."""

    def make(model, examples, rules=()):
        model.lexicon, model.filters = bundled_model().lexicon, ()
        mentions = model.read([example.predicted for example in examples])
        model.start([mentions])
        gold = read_gold(mentions, [example.reference for example in examples])
        return Batch(model.graph(mentions), gold, rules)

    return make


@pytest.fixture(scope="session")
def gold_examples(blank, sample_files):
    corpus = ParsedCorpus(sample_files["train"], gold_mentions=True, speakers=True)
    return list(corpus(blank))
