import pytest

from spacy_jointcoref import ConstraintError, CorefError, find_entities
from spacy_jointcoref.resolving.knowledge import user_links

DECODERS = pytest.mark.parametrize("decoder", ["constrained", "ilp"])
LIZZY = {"name": "Elizabeth Bennet", "aliases": ["Lizzy", "Miss Eliza"], "gender": "feminine"}


def together(doc, one, other):
    return (
        one._.coref_entity is not None
        and other._.coref_entity is not None
        and (one._.coref_entity.id == other._.coref_entity.id)
    )


@DECODERS
def test_a_must_link_outranks_the_rules(base, component, phrase, decoder):
    doc = base("Mr. Hale came in. The sun shone. She looked up.")
    doc.spans["coref_must_link_1"] = ends = [phrase(doc, "Mr. Hale"), phrase(doc, "She")]
    assert together(component(decoder=decoder)(doc), *ends)


@DECODERS
def test_a_cannot_link_holds_through_a_chain(base, component, phrase, decoder):
    doc = base("Laura smiled. She waved. She left.")
    ends = [phrase(doc, "Laura"), phrase(doc, "She", 1)]
    assert together(component(decoder=decoder)(doc), *ends)
    doc.spans["coref_cannot_link"] = ends
    assert not together(component(decoder=decoder)(doc), *ends)


def test_a_linked_span_becomes_a_mention(base, component, phrase, clusters):
    doc = base("Prices rose sharply. The increase hurt.")
    doc.spans["coref_must_link"] = [phrase(doc, "rose"), phrase(doc, "The increase")]
    assert clusters(component()(doc)) == [["rose", "The increase"]]


def test_a_link_may_leave_out_the_possessive(base, component, phrase, clusters):
    doc = base("Martin's car broke down. The mechanic laughed.")
    doc.spans["coref_must_link"] = [phrase(doc, "Martin"), phrase(doc, "The mechanic")]
    assert clusters(component()(doc)) == [["Martin's", "The mechanic"]]


def test_a_contradiction_names_the_spans(base, component, phrase):
    doc = base("Anna met Beth and Cara.")
    anna, beth, cara = (phrase(doc, name) for name in ("Anna", "Beth", "Cara"))
    doc.spans.update(coref_must_link_1=[anna, beth], coref_must_link_2=[beth, cara])
    doc.spans["coref_cannot_link_1"] = [anna, cara]
    with pytest.raises(ConstraintError, match=r"'Anna'.*'Cara'"):
        component()(doc)


def test_a_link_outside_the_users_mentions_is_named(base, component):
    doc = base("Anna met Beth.")
    doc.spans.update(coref_mentions=[doc[:1]], coref_must_link=[doc[:1], doc[2:3]])
    with pytest.raises(ConstraintError, match=r"'Beth'.*not a mention"):
        component()(doc)


def test_best_first_says_that_it_cannot_honour_them(base, component):
    doc = base("Anna met Beth.")
    doc.spans["coref_must_link"] = [doc[:1], doc[2:3]]
    with pytest.raises(ConstraintError, match="cannot honour"):
        component(decoder="best_first")(doc)
    with pytest.raises(ConstraintError, match="cannot honour"):
        component(decoder="best_first", known_names=[LIZZY])


@DECODERS
def test_aliases_are_one_entity(base, component, clusters, decoder):
    doc = base("Elizabeth Bennet walked out. The rain fell. Lizzy hurried. Jane called Miss Eliza.")
    found = clusters(component(decoder=decoder, known_names=[LIZZY])(doc))
    assert ["Elizabeth Bennet", "Lizzy", "Miss Eliza"] in found


@pytest.mark.parametrize(("gender", "pronoun"), [("feminine", "She"), ("masculine", "He")])
def test_a_known_gender_decides(base, component, clusters, gender, pronoun):
    other = {"feminine": "masculine", "masculine": "feminine"}[gender]
    names = [{"name": "Kim", "gender": gender}, {"name": "Sasha", "gender": other}]
    doc = component(known_names=names)(base(f"Sasha met Kim. {pronoun} smiled."))
    assert clusters(doc) == [["Kim", pronoun]]


def test_an_alias_matches_neither_a_longer_name_nor_a_common_word(base, component, clusters):
    names = [{"name": "William Novak", "aliases": ["Will", "Novak"]}]
    doc = base("William Novak wrote a will. Peter Novak read the letter.")
    assert clusters(component(known_names=names)(doc)) == []


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["Lizzy"], "not an entry"),
        ([{"name": "Ann", "aliases": "Annie"}], "list of"),
        ([{"name": "Ann", "gender": "f"}], "feminine"),
        ([{"name": "Ann", "type": "firm"}], "organization"),
        ([{"name": "Ann", "aliases": ["Lizzy"]}, LIZZY], "names both 'Ann' and 'Elizabeth"),
    ],
)
def test_a_bad_table_is_refused(component, names, message):
    with pytest.raises(CorefError, match=message):
        component(known_names=names)


def test_a_known_name_sets_the_name_and_the_type(base, component):
    names = [LIZZY, {"name": "Jordan Ltd", "aliases": ["Jordan"], "type": "organization"}]
    doc = component(known_names=names)(base("Lizzy smiled. Lizzy sued Jordan."))
    found = [(entity.name, entity.type) for entity in find_entities(doc, singletons=True)]
    assert found == [("Elizabeth Bennet", "person"), ("Jordan Ltd", "organization")]
    assert doc._.coref_entities[0].aliases == ["Lizzy"]


@DECODERS
@pytest.mark.parametrize("size", [3, 40])
def test_cannot_link_groups_of_any_size_hold(base, component, decoder, size):
    doc = base("The mill stood still. " * 80)
    mills = [doc[start : start + 2] for start in range(0, len(doc), 5)]
    groups = [mills[:size], mills[size : 2 * size]]
    doc.spans.update({f"coref_cannot_link_{n}": group for n, group in enumerate(groups)})
    doc.spans["coref_must_link"] = [groups[0][0], groups[1][0]]
    component(decoder=decoder)(doc)
    for group in groups:
        ids = [entity.id for span in group if (entity := span._.coref_entity)]
        assert len(ids) == len(set(ids)) > 0


def test_a_large_group_is_not_spelled_out_in_pairs(mentions_of):
    mentions = mentions_of("The mill stood still. " * 80)
    [doc] = mentions.tokens.docs
    doc.spans["coref_cannot_link"] = [doc[start : start + 2] for start in range(0, len(doc), 5)]
    constraints = user_links(mentions, [0])
    assert (len(constraints.cannot_links), len(constraints.agreement)) == (0, 1)


def test_links_that_were_set_before_tokens_were_merged_are_refused(base, component):
    doc = base("Anna Lee met Beth. She left.")
    doc.spans["coref_must_link"] = [doc[3:4], doc[5:6]]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    with pytest.raises(ConstraintError, match="merged or split"):
        component()(doc)
