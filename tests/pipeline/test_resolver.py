import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import Doc, Span

from scripts.data.sample import read_sample
from spacy_jointcoref import CorefError, ModelError, NotEnglishWarning, find_entities

TEXT = "Helen met Simon. She sent him a letter."
WANTED = [["Helen", "She"], ["Simon", "him"]]
DECODERS = pytest.mark.parametrize("decoder", ["best_first", "constrained", "ilp"])
ODD_TEXTS = [
    "", " ", "\n\n\t", "Hello", "it", "_", "* * *", "🙂🙂 🎉", "Привет, мир. 他说他来了。 مرحبا",
    "| a | b |\n|---|---|\n| he | she |", "for it in items:\n    print(it)", '"', "''", "A:\nB:\n",
    "she said he said they said " * 40, "\x00 he \ufeff him", "((( [ he ) \"", "Ann, " * 300,
]  # fmt: skip


@pytest.fixture(scope="module")
def texts():
    return [item.text for item in read_sample("train")]


@DECODERS
def test_the_example(base, component, clusters, decoder):
    doc = component(decoder=decoder)(base(TEXT))
    assert clusters(doc) == WANTED
    assert doc._.coref_resolved == "Helen met Simon. Helen sent Simon a letter."
    assert set(doc.spans) == {"coref_clusters_1", "coref_clusters_2", "coref_info"}
    assert doc.spans["coref_info"].attrs["optimal"] is (True if decoder == "ilp" else None)


@pytest.mark.parametrize("text", ["", "  \n", "Hello", "Rain fell on a roof."])
def test_nothing_to_link_gives_no_clusters(nlp, text):
    assert set(nlp(text).spans) == {"coref_info"}


@DECODERS
def test_odd_text_gives_a_valid_result_alone_and_in_a_batch(base, component, clusters, decoder):
    resolver = component(decoder=decoder)
    alone = [resolver(base(text)) for text in ODD_TEXTS]
    assert list(map(clusters, resolver.pipe(base.pipe(ODD_TEXTS)))) == list(map(clusters, alone))
    for doc in alone:
        assert isinstance(doc._.coref_resolved, str)
        assert len(resolver.explain_all(doc)) >= sum(map(len, clusters(doc)))


def test_clusters_are_ordered_and_share_no_mention(nlp, texts):
    doc = nlp("\n\n".join(texts))
    groups = [doc.spans[f"coref_clusters_{n}"] for n in range(1, len(doc.spans))]
    places = [[(span.start, -span.end) for span in group] for group in groups]
    assert places == sorted(map(sorted, places))
    assert min(map(len, places)) > 1
    assert len(set().union(*places)) == sum(map(len, places))


def test_a_batch_gives_what_single_docs_give(base, component, clusters, texts):
    resolver, docs = component(), list(base.pipe(texts))
    wanted = [clusters(resolver(doc.copy())) for doc in docs]
    for seed in range(3):
        order = random.Random(seed).sample(range(len(docs)), len(docs))
        found = resolver.pipe(docs[n].copy() for n in order)
        assert list(map(clusters, found)) == [wanted[n] for n in order]


def test_the_three_components_give_what_the_resolver_gives_alone(base, component, clusters, texts):
    finder, featurizer = component("joint_coref_mentions"), component("joint_coref_features")
    resolver, docs = component(), list(base.pipe(texts))
    wanted = [clusters(doc) for doc in resolver.pipe(doc.copy() for doc in docs)]
    assert list(map(clusters, resolver.pipe(featurizer.pipe(finder.pipe(docs))))) == wanted


def test_it_changes_only_its_own_keys(base, component):
    doc = base(TEXT)
    doc.spans["mine"], doc.spans["coref_clusters_of_mine"] = [doc[:2]], [doc[:1]]
    before = doc.to_bytes()
    component()(doc)
    for key in ("coref_clusters_1", "coref_clusters_2", "coref_info"):
        del doc.spans[key]
    assert doc.to_bytes() == before


def test_a_second_run_replaces_the_first(base, component, clusters):
    resolver = component(prefix="chain")
    doc = resolver(base(TEXT))
    doc.spans["coref_mentions"] = [doc[2:3], doc[6:7]]
    assert clusters(resolver(doc)) == [["Simon", "him"]]
    assert set(doc.spans) == {"chain_1", "coref_info", "coref_mentions"}


def test_the_users_mentions_are_kept_to_the_token(base, component):
    doc = base("Helen \n smiled. She left.")
    doc.spans["coref_mentions"] = [doc[4:5], doc[0:2], doc[0:2], doc[1:2]]
    assert list(component()(doc).spans["coref_clusters_1"]) == [doc[0:2], doc[4:5]]


def test_the_users_own_tokens(nlp, clusters):
    words = ["Helen", "met", "Simon", ".", "She", "gave", "him", "a", "one-way", "ticket", "."]
    assert clusters(nlp(Doc(nlp.vocab, words))) == WANTED


def test_given_speakers_decide_who_i_is(base, component):
    doc = base("I agree. I do not. I am sorry.")
    doc.spans["speakers"] = [Span(doc, 0, 3, "A"), Span(doc, 3, 7, "B"), Span(doc, 7, 11, "A")]
    assert [span.start for span in component()(doc).spans["coref_clusters_1"]] == [0, 7]


@pytest.mark.parametrize("name", ["en_core_web_md", "en_core_web_lg"])
def test_after_a_larger_base(clusters, name):
    nlp = pytest.importorskip(name, reason=f"{name} is not installed").load()
    nlp.add_pipe("joint_coref")
    assert clusters(nlp(TEXT)) == WANTED


def test_eight_threads_from_the_first_call(base, component, clusters, texts):
    docs = list(base.pipe(texts * 2))
    serial = component()
    wanted = [clusters(serial(doc.copy())) for doc in docs]
    with ThreadPoolExecutor(8) as pool:
        assert list(map(clusters, pool.map(component(), docs))) == wanted


def test_it_keeps_no_strings_and_outlives_a_memory_zone(clusters):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("joint_coref")
    for name in ("Zorvaline", "Quembrath"):
        with nlp.memory_zone():
            assert clusters(nlp(f"{name} Smith left. She ran.")) == [[f"{name} Smith", "She"]]
        assert name not in nlp.vocab.strings
    assert clusters(nlp(TEXT)) == WANTED


@pytest.mark.parametrize("factory", ["joint_coref", "joint_coref_mentions", "joint_coref_features"])
def test_a_missing_parse_is_named(base, component, factory):
    with pytest.raises(CorefError, match=r"dependency parse.*after a tagger and a parser"):
        component(factory)(base.make_doc(TEXT))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"decoder": "greedy"}, "'greedy' is not a decoder.*best_first"),
        ({"decoder": {"time_limit": 1}}, "not a decoder"),
        ({"decoder": {"@misc": "spacy_jointcoref.Ilp.v1", "time_limit": -1}}, "time_limit"),
        ({"min_confidence": 2}, "from 0 to 1"),
        ({"prefix": ""}, "prefix"),
        ({"rules": ["gendr"]}, "'gendr'.*gender"),
        ({"filters": ["x"]}, "no mention filter"),
        ({"model": {"width": -1}}, "width"),
    ],
)
def test_an_invalid_setting_fails_when_added(component, config, message):
    with pytest.raises(CorefError, match=message):
        component(**config)


def test_another_language_is_refused():
    nlp = spacy.blank("de")
    nlp.add_pipe("joint_coref")
    with pytest.raises(ModelError, match=r"'en'.*'de'.*English pipeline"):
        nlp("Anna traf Tom.")


def test_a_text_in_another_language_has_no_entities(nlp):
    with pytest.warns(NotEnglishWarning):
        doc = nlp("Das ist der Garten von Anna, und der Garten ist nicht klein.")
    assert find_entities(doc, singletons=True) == []
    assert doc.spans["coref_info"].attrs["skipped"] == "language"


def test_the_default_pipeline_does_not_import_the_papers(root):
    script = """
import sys, spacy
spacy.blank("en").add_pipe("joint_coref")(spacy.blank("en")("Hello"))
print([name for name in sys.modules if name.startswith("spacy_jointcoref.papers")])
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert done.stdout.strip() == "[]", done.stderr
