from pathlib import Path

import pytest
import spacy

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
    """The base pipeline and the resolver with its defaults. Shared, so add nothing to it."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("joint_coref")
    return nlp
