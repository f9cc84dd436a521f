import re
from pathlib import Path

import pytest
import spacy

from scripts.data.parsing import parse, save
from scripts.data.sample import read_sample
from spacy_jointcoref.english.mentions.reading import read_mentions
from spacy_jointcoref.pipeline.finder import default_finder
from spacy_jointcoref.text.clusters import read_clusters

pytest_plugins = ["tests.marked", "tests.tiny_encoder"]

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared_data():
    data = ROOT.parent / "shared" / "data"
    if not data.is_dir():
        pytest.skip("needs the public corpora in ../shared/data")
    return data


@pytest.fixture(scope="session")
def base():
    """The base pipeline alone. Shared, so add nothing to it."""
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def nlp():
    """The base pipeline and the light resolver. Shared, so add nothing to it."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("joint_coref", config={"weights": "light"})
    return nlp


@pytest.fixture(scope="session")
def sample_corpus(base, tmp_path_factory):
    """A folder with the parsed sample as train.spacy and dev.spacy."""
    folder = tmp_path_factory.mktemp("sample")
    for split in ("train", "dev"):
        save(parse(read_sample(split), base, folder / "parses", split), folder / f"{split}.spacy")
    return folder


@pytest.fixture(scope="session")
def component(base):
    """Makes one of the plugin's components, to call on the base pipeline's Docs.

    The resolver is the light one, which is quick, unless the test names other weights.
    """

    def make(factory="joint_coref", **config):
        config = {"weights": "light", **config} if factory == "joint_coref" else config
        return spacy.blank("en", vocab=base.vocab).add_pipe(factory, config=config)

    return make


@pytest.fixture(scope="session")
def mentions_of(base):
    """The mention table of a batch of texts, as the bundled model reads it."""
    return lambda *texts: read_mentions(list(base.pipe(texts)), default_finder())


@pytest.fixture(scope="session")
def clusters():
    """The texts of a Doc's clusters."""
    return lambda doc: [[span.text for span in group] for group in read_clusters(doc)]


@pytest.fixture(scope="session")
def phrase():
    """The span of a Doc that spells these words, at their first or a later occurrence."""

    def find(doc, words, occurrence=0):
        starts = [m.start() for m in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", doc.text)]
        return doc.char_span(starts[occurrence], starts[occurrence] + len(words))

    return find
