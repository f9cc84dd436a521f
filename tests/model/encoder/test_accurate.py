import errno
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.training import Example

from scripts.data.parsing import load
from spacy_jointcoref import CorefError, ModelError
from spacy_jointcoref.model.encoder.merged import cache_folder, merged_encoder
from spacy_jointcoref.model.encoder.pretrained import FILES, download
from spacy_jointcoref.model.encoder.settings import EncoderSettings
from spacy_jointcoref.model.storage import save_model
from spacy_jointcoref.pipeline.parts import ENCODER
from spacy_jointcoref.resolving.boundaries import corrected_boundaries
from tests.tiny_encoder import write_encoder

TEXT = "Marta Okafor runs a small ferry company. She bought it from her uncle, and he misses it."
ODD = ["", " \n", "x" * 3000, "the cat and " * 150 + "it slept", "🙂" * 99, "</s> <s> He left."]


@pytest.fixture
def resolver(tiny, component):
    data = save_model(tiny.model(), attachments=False).to_bytes()

    def make(**config):
        config = {"weights": "accurate", "encoder": str(tiny.folder), **config}
        return component(**config).from_bytes(data)

    return make


def results(doc):
    return [([m.text for m in e.mentions], e.confidences) for e in doc._.coref_entities]


@pytest.mark.parametrize("decoder", ["best_first", "constrained", "ilp"])
def test_what_torch_learned_carries_over_to_unseen_text(base, sample_corpus, resolver, decoder):
    resolve, unseen = resolver(decoder=decoder), load(sample_corpus / "dev.spacy", base.vocab)
    examples = [Example(resolve(base(doc.text)), doc) for doc in unseen]
    assert resolve.score(examples)["coref_f"] > 0.4


def test_a_result_depends_on_no_batch_and_no_threads(tiny, base, resolver):
    texts = [TEXT, *ODD, " ".join(doc.text for doc in tiny.docs)]
    one, several = resolver(), resolver(threads=2)
    alone = [results(one(doc)) for doc in base.pipe(texts)]
    assert alone[-1]
    assert list(map(results, several.pipe(base.pipe(texts)))) == alone


def test_links_and_explanations_work_as_with_the_light_model(base, resolver, phrase):
    doc, resolve = base(TEXT), resolver()
    doc.spans["coref_must_link"] = [phrase(doc, "a small ferry company"), phrase(doc, "he")]
    assert phrase(resolve(doc), "he")._.coref_entity == phrase(doc, "company")._.coref_entity
    candidates = [c for each in resolve.explain_all(doc) for c in each.candidates]
    assert any("encoder" in candidate.contributions for candidate in candidates)
    for candidate in candidates:
        assert sum(candidate.contributions.values()) == pytest.approx(candidate.score, abs=1e-3)


def test_a_saved_pipeline_needs_no_folder_and_no_cache(base, component, resolver, tmp_path):
    resolve = resolver()
    resolve.to_disk(tmp_path / "saved")
    shutil.rmtree(cache_folder())
    loaded = component(weights="accurate", encoder="nowhere").from_disk(tmp_path / "saved")
    expected = results(resolve(base(TEXT)))
    assert results(loaded(base(TEXT))) == expected
    assert results(pickle.loads(pickle.dumps(loaded))(base(TEXT))) == expected
    assert not cache_folder().exists()


def test_the_cache_is_built_once_and_mended(tiny, capsys):
    learned = tiny.model().scorers[ENCODER].attrs["encoder"].learned

    def merge(_=None):
        return merged_encoder(tiny.settings, learned, tiny.folder)["words"].tobytes()

    with ThreadPoolExecutor(3) as pool:
        (words,) = set(pool.map(merge, range(3)))
    assert capsys.readouterr().err.count("Preparing") == 1
    (file,) = cache_folder().glob("*.bin")
    file.write_bytes(file.read_bytes()[:-999])
    assert merge() == words


def test_the_cache_works_where_the_file_system_has_no_locks(tiny, monkeypatch):
    def refuse(self, **options):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    assert "words" in merged_encoder(tiny.settings, tiny.model().encoder.learned, tiny.folder)
    assert len(list(cache_folder().glob("*.bin"))) == 1


def test_a_full_disk_names_the_cure_and_leaves_no_file(base, resolver, monkeypatch):
    def write_half(path, data):
        with open(path, "wb") as file:
            file.write(data[:99])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(ModelError, match=r"No space left.*JOINTCOREF_CACHE"):
        resolver()(base(TEXT))
    assert {file.suffix for file in cache_folder().iterdir()} <= {".lock"}


def test_a_wrong_folder_is_refused_even_with_a_cache(base, resolver, tmp_path):
    resolver()(base(TEXT))
    for folder in (tmp_path / "missing", write_encoder(tmp_path / "other", seed=1)):
        with pytest.raises(ModelError, match=r"does not hold the encoder.*--encoder"):
            resolver(encoder=str(folder))(base(TEXT))


@pytest.mark.parametrize("name", FILES)
def test_every_file_is_checked_before_anything_is_cached(tiny, base, resolver, tmp_path, name):
    file = shutil.copytree(tiny.folder, tmp_path / "changed") / name
    file.write_bytes(file.read_bytes()[:-1] + b" ")
    with pytest.raises(ModelError, match=f"its {name} is another"):
        resolver(encoder=str(file.parent))(base(TEXT))
    assert not cache_folder().exists()


def test_merged_encoders_do_not_pile_up(tiny):
    learned = tiny.model().encoder.learned
    for factor in range(1, 5):
        changed = learned | {"1/mix/up": factor * learned["1/mix/up"]}
        merged_encoder(tiny.settings, changed, tiny.folder)
    assert len(list(cache_folder().glob("*.bin"))) == 2


_FORKING = """
import os, signal, sys, spacy
nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("joint_coref", config={"threads": 2}).from_disk(sys.argv[1])
nlp("Ines left. She ran.")
if child := os.fork():
    assert os.waitpid(child, 0)[1] == 0
    print(os.environ["ORT_DISABLE_TELEMETRY"], os.environ["HF_HUB_DISABLE_TELEMETRY"])
else:
    signal.alarm(60)
    nlp("Ines left. She ran.")
"""


def test_a_forked_child_ends_and_telemetry_leaves_no_trace(resolver, root, tmp_path):
    resolver().to_disk(tmp_path / "saved")
    (home := tmp_path / "home").mkdir()
    env = {k: v for k, v in os.environ.items() if "TELEMETRY" not in k and "XDG" not in k}
    env |= {"HOME": str(home), "HF_HUB_DISABLE_TELEMETRY": "0"}
    command = [sys.executable, "-c", _FORKING, tmp_path / "saved"]
    printed = subprocess.check_output(command, env=env, cwd=root, text=True, timeout=120)
    assert printed.split() == ["1", "0"]
    assert not list(home.iterdir())


def test_a_failed_download_names_the_flag(base, resolver, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("no network")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(ModelError, match=r"no network.*--encoder"):
        resolver(encoder=None)(base(TEXT))


@pytest.mark.parametrize("name", ["onnxruntime", "onnx", "tokenizers", "safetensors"])
def test_a_missing_library_names_the_extra(base, resolver, monkeypatch, name):
    monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ModelError, match=rf"needs {name}.*extra `accurate`"):
        resolver()(base(TEXT))


def test_an_unknown_provider_lists_the_others(base, resolver):
    with pytest.raises(CorefError, match=r"no provider 'Abacus'.*CPUExecutionProvider"):
        resolver(providers=["Abacus"])(base(TEXT))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"weights": "heavy"}, "Choose from standard"),
        ({"encoder": "folder"}, "Only the accurate"),
        ({"threads": 0}, "from 1"),
    ],
)
def test_bad_settings(component, config, message):
    with pytest.raises(CorefError, match=message):
        component(**config)


def test_the_real_encoder_reads_context_and_no_stereotype():
    try:
        download(EncoderSettings.repository, EncoderSettings.revision)
    except ModelError as error:
        pytest.skip(f"needs the pretrained encoder: {error}")
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("joint_coref", config={"weights": "accurate"})
    doc = nlp("The museum restored the tapestry last winter. It was woven in Flanders.")
    assert doc._.coref_resolved.endswith("The tapestry was woven in Flanders.")
    twins = [f"The welder rang the typist because {word} was late." for word in ("he", "she")]
    he, she = ([e.confidences for e in doc._.coref_entities] for doc in nlp.pipe(twins))
    assert he == she != []


@pytest.mark.parametrize("inn", ["the “Old Mill”", "the inn (a mill)"])
def test_a_corrected_boundary_leaves_no_quote_or_bracket_open(base, resolver, inn):
    doc = base(f"Marta bought {inn} in May, and she loves it.")
    last = doc.char_span(13, 13 + len(inn)).end - 1
    scores = resolver()._analyse([doc]).scores
    m = scores.graph.mentions
    (noun, *_), pronoun = np.flatnonzero(m.start == 2), len(m) - 1
    labels, end = m.number_in_batch.copy(), m.end.copy()
    labels[pronoun], end[noun] = noun, last
    scores.boundaries = m.start, end
    assert corrected_boundaries(scores, labels).end[noun] == last + 1
