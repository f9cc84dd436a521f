import gc
import weakref

import pytest
from spacy.tokens import DocBin, Span

from spacy_jointcoref import mention_filter
from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.results import index
from spacy_jointcoref.results.entity import entity_of, find_entities
from spacy_jointcoref.results.resolved import resolve_text
from spacy_jointcoref.results.speakers import speaker_of
from spacy_jointcoref.text.clusters import write_clusters

STORY = (
    "{Rebecca Lang|a} met {{her|a:0.9} brother|b} in {Paris|c}. {Lang|a} thanked {him|b}. "
    "{The winner|a} left."
)


def test_an_entity(annotate, base):
    packed = DocBin(docs=[annotate(STORY)]).to_bytes()
    (doc,) = DocBin().from_bytes(packed).get_docs(base.vocab)
    lang, brother = find_entities(doc)
    assert (lang.id, lang.name, lang.aliases) == (1, "Rebecca Lang", ["Lang", "the winner"])
    assert (lang.type, lang.gender, lang.number) == ("person", "feminine", "singular")
    assert [span.text for span in lang.mentions] == ["Rebecca Lang", "her", "Lang", "The winner"]
    assert lang.confidences == [1, 0.9, 1, 1]
    assert (brother.id, brother.name) == (2, "Rebecca Lang's brother")


def test_singletons_come_on_request(annotate):
    doc = annotate(STORY)
    paris = find_entities(doc, singletons=True)[2]
    assert (paris.id, paris.name, paris.type) == (None, "Paris", "place")
    assert entity_of(doc[6]) is None


def test_tokens_and_spans_reach_the_innermost_entity(annotate):
    doc = annotate(STORY)
    lang, brother = find_entities(doc)
    assert [entity_of(token) for token in doc[:6]] == [lang, lang, None, lang, brother, None]
    assert entity_of(doc[3:5]) == brother
    assert entity_of(doc[0:7]) is None
    assert entity_of(doc[0:0]) is None


def test_an_entity_of_pronouns_is_called_by_its_pronoun(annotate):
    assert find_entities(annotate("{Her|a} key fell as {she|a} ran."))[0].name == "she"


def test_rewritten_and_edited_groups_are_noticed(annotate):
    doc = annotate("{Ann|a} met Mia. {She|a} smiled.")
    assert entity_of(doc[4]).name == "Ann"
    write_clusters(doc, [[(2, 3), (4, 5)]])
    assert entity_of(doc[4]).name == "Mia"
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[4:5]]
    assert entity_of(doc[4]).name == "Ann"
    doc.spans["coref_clusters_1"].append(doc[2:3])
    assert entity_of(doc[2]).aliases == ["Mia"]


def test_look_ups_over_a_long_doc_do_linear_work(base, monkeypatch):
    doc = base.make_doc("Ann lost her key. " * 1000)
    write_clusters(
        doc, [[(start, start + 1), (start + 2, start + 3)] for start in range(0, 5000, 5)]
    )
    passes = []
    fingerprint = index._fingerprint
    monkeypatch.setattr(index, "_fingerprint", lambda doc: passes.append(1) or fingerprint(doc))
    assert sum(entity_of(token) is not None for token in doc) == 2000
    sentences = {resolve_text(doc[start : start + 5]).text for start in range(0, 5000, 5)}
    assert sentences == {"Ann lost Ann's key."}
    assert len(passes) < 60


def test_the_cache_lets_a_doc_go(annotate):
    doc = annotate(STORY)
    assert find_entities(doc)[0].name
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None


def test_speakers(annotate):
    marked = '{Ann Lee|a} came. "Go," {she|a} said. "No," said the boy. "Why?"'
    doc = annotate(marked, turns=[[4, 8, "", 8], [11, 15, "", 17], [19, 23, "", -1]])
    assert [speaker_of(doc[i]) for i in (0, 5, 12, 20)] == [None, "Ann Lee", "the boy", None]
    assert speaker_of(doc[4:11]) == "Ann Lee"
    assert speaker_of(doc[4:15]) is None


def test_the_speaker_of_a_turn_that_quotes_another(annotate):
    doc = annotate('Tom said "Go" today.', turns=[[0, 7, "Nina", -1], [2, 5, "", 0]])
    assert (speaker_of(doc[3]), speaker_of(doc[:])) == ("Tom", "Nina")


def test_a_corpus_doc_has_its_given_speakers(base):
    doc = base.make_doc("I lost my key")
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[2:3]]
    doc.spans["speakers"] = [Span(doc, 0, 4, label="Ann")]
    assert (speaker_of(doc[1]), find_entities(doc)[0].name) == ("Ann", "Ann")


@pytest.mark.parametrize("function", [entity_of, speaker_of, find_entities])
def test_bad_input(base, function):
    doc = base.make_doc("Ann left.")
    with pytest.raises(CorefError, match="add_pipe"):
        function(doc if function is find_entities else doc[0])
    with pytest.raises(CorefError, match="not str"):
        function("Ann")


def test_an_entity_as_plain_data(annotate):
    assert find_entities(annotate("🙂 {Ann Lee|a} lost {her|a:0.9} key."))[0].to_dict() == {
        "id": 1,
        "name": "Ann Lee",
        "aliases": [],
        "type": "person",
        "mentions": [
            {"start": 2, "end": 9, "text": "Ann Lee", "confidence": 1.0},
            {"start": 15, "end": 18, "text": "her", "confidence": 0.9},
        ],
        "members": [],
    }


def test_a_plural_and_its_members_are_entities_even_if_mentioned_once(base):
    doc = base("Ann met Tom. They left.")
    write_clusters(doc, [[(0, 1)], [(2, 3)], [(4, 5)]], cluster_attrs=[{}, {}, {"members": [1, 2]}])
    ann, tom, both = find_entities(doc)
    assert (entity_of(doc[4]), both.members, ann.members) == (both, [ann, tom], [])
    assert both.to_dict()["members"] == [1, 2]
    del doc.spans["coref_clusters_2"]
    assert find_entities(doc) == []


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize("has_count", [False, True])
def test_merging_tokens_after_resolving_is_refused(annotate, base, saved, has_count):
    doc = annotate(STORY)
    assert find_entities(doc)
    if not has_count:
        del doc.spans["coref_info"].attrs["n_tokens"]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    if saved:
        (doc,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(base.vocab)
    for read in (find_entities, resolve_text, lambda doc: entity_of(doc[0])):
        with pytest.raises(CorefError, match="merged or split"):
            read(doc)


def test_an_entity_says_whether_it_has_a_proper_name(annotate):
    doc = annotate("{We|a} told {Ann Lee|b} {our|a} {plan|c}. {Ms Lee|b} liked {it|c}.")
    assert [(entity.is_named, entity.proper_names) for entity in find_entities(doc)] == [
        (False, []), (True, ["Ann Lee", "Ms Lee"]), (False, []),
    ]  # fmt: skip


def test_a_verb_is_never_a_name(annotate):
    doc = annotate("Rents {rose|a}. {That|a} hurt. Wages {fell|b}. {The drop|b} hurt too.")
    assert [(e.name, e.aliases) for e in find_entities(doc)] == [("that", []), ("the drop", [])]


def test_a_speaker_has_the_entitys_name_in_every_quotation(base, component):
    text = 'Ida Roth came in. "Sit down," said Ida Roth.\n\nIda waited. "Now," Ida said.'
    doc = component(weights="light")(base(text))
    names = [(one.speaker_name, one.speaker.name) for one in doc._.coref_quotations]
    assert names == [("Ida Roth", "Ida Roth")] * 2


def test_names_are_read_from_the_doc(base, component, monkeypatch):
    packed = DocBin(docs=[component(weights="light")(base("Dr. Ida Roth said she won."))])
    monkeypatch.setattr(index, "name_entities", None)
    (doc,) = packed.get_docs(base.vocab)
    assert resolve_text(doc).text == "Dr. Ida Roth said Dr. Ida Roth won."


def test_a_name_that_the_finder_misses_is_an_entity_too(base, component):
    mention_filter("test_no_capitals")(lambda span: span.root.is_title)
    resolve = component(weights="light", filters=["test_no_capitals"])
    doc = resolve(base("We think that Senator Okoro's plan will suit Canada."))
    named = [(e.name, e.type) for e in find_entities(doc, singletons=True) if e.is_named]
    assert named == [("Senator Okoro", "person"), ("Canada", "place")]


@pytest.mark.parametrize("weights", ["light", "standard"])
def test_a_type_comes_from_all_the_mentions(base, component, weights):
    doc = base("Morgan Keegan raised its fees in Kenya. Oduya said that she had been to Mombasa.")
    # The links are given, since only the types are tested.
    doc.spans["coref_must_link_1"] = [doc[:2], doc[3:4]]
    doc.spans["coref_cannot_link_1"] = [doc[:2], doc[8:9]]
    doc = component(weights=weights)(doc)
    types = {e.name: e.type for e in find_entities(doc, singletons=True) if e.is_named}
    assert [name for name in types if types[name] == "person"] == ["Oduya"]
    assert (len(types), types["Kenya"], types["Mombasa"]) == (4, "place", "place")
