"""The default model, as it is bundled."""

import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.training import Example

from spacy_jointcoref import resolve_text
from spacy_jointcoref.model.bundled import bundled_model
from spacy_jointcoref.model.encoder.pieces import speller_of
from spacy_jointcoref.pipeline.parts import ENCODER

TEXT = "Marta Okafor runs a small ferry company. She bought it from her uncle, and he misses it."
ODD = ["", " \n", "x" * 3000, "the cat and " * 150 + "it slept", "🙂" * 99, "[SEP] [CLS] He left."]


@pytest.fixture(scope="module")
def standard(base):
    return spacy.blank("en", vocab=base.vocab).add_pipe("joint_coref")


def results(doc):
    return [([m.text for m in e.mentions], e.confidences) for e in doc._.coref_entities]


def test_it_is_the_default_and_needs_no_optional_library():
    program = (
        "import sys; sys.modules.update(dict.fromkeys(sys.argv[1:]))\n"
        "import spacy; nlp = spacy.load('en_core_web_sm')\n"
        "model = nlp.add_pipe('joint_coref').loaded_model\n"
        "print(model.encoder.settings.is_small, nlp('Ines left. She ran.')._.coref_resolved)"
    )
    absent = ["torch", "onnx", "onnxruntime", "tokenizers", "huggingface_hub", "safetensors"]
    printed = subprocess.check_output([sys.executable, "-c", program, *absent], text=True)
    assert printed == "True Ines left. Ines ran.\n"


def test_words_are_spelled_as_the_real_tokenizer_spells_them(root):
    tokenizers = pytest.importorskip("tokenizers")
    arrays = bundled_model("standard").section(f"attachments/{ENCODER}")
    definition = arrays["tokenizer"].tobytes().decode()
    real, own = tokenizers.Tokenizer.from_str(definition), speller_of(definition)
    real = real.compile() if hasattr(real, "compile") else real
    rng, letters = random.Random(0), "aeinrstZÉñß'-.$€2\u200b\u0301東Ж🙂"
    words = (root / "tests/fixtures/article.txt").read_text(encoding="utf-8").split()
    words += ["".join(rng.choices(letters, k=rng.randint(1, 9))) for _ in range(300)]
    for word in words:
        assert [own.opening, *own.of_text(word), own.closing] == real.encode(word).ids, word


@pytest.mark.parametrize("decoder", ["best_first", "constrained", "ilp"])
def test_every_decoder_works(base, component, decoder):
    doc = component(weights="standard", decoder=decoder)(base(TEXT))
    assert "bought the small ferry company from" in doc._.coref_resolved


def test_a_result_depends_on_no_batch(base, standard):
    texts = [TEXT, *ODD, TEXT * 30]
    alone = [results(standard(doc)) for doc in base.pipe(texts)]
    assert alone[0] and list(map(results, standard.pipe(base.pipe(texts)))) == alone


def test_it_is_saved_and_pickled_whole(base, component, standard, tmp_path):
    standard.to_disk(tmp_path)
    for copy in (component().from_disk(tmp_path), pickle.loads(pickle.dumps(standard))):
        assert results(copy(base(TEXT))) == results(standard(base(TEXT)))


def test_a_job_says_nothing_of_gender(base, standard):
    twins = [f"The welder rang the typist because {word} was late." for word in ("he", "she")]
    he, she = ([own for _, own in results(standard(doc))] for doc in base.pipe(twins))
    assert he == she != []


def test_a_phrase_takes_up_a_verb_which_is_never_pasted(base, standard, clusters):
    doc = standard(base("A crane collapsed at the dock on Friday. The collapse injured nobody."))
    assert ["collapsed", "The collapse"] in clusters(doc)
    assert not resolve_text(doc, descriptions=True, min_confidence=0).edits


def test_training_changes_what_stands_above_the_encoder(base, component, sample_corpus):
    from scripts.data.parsing import load

    resolver = component(weights="standard")
    examples = [Example(doc.copy(), doc) for doc in load(sample_corpus / "dev.spacy", base.vocab)]
    before, old = results(resolver(base(TEXT))), resolver.loaded_model.encoder.learned
    for _ in range(2):
        resolver.update(examples[:4], sgd=resolver.create_optimizer())
    new = resolver.loaded_model.encoder.learned
    assert all(np.array_equal(old[name], new[name]) for name in old)
    assert results(resolver(base(TEXT))) != before
