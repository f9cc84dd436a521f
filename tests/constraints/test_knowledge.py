import pytest

from spacy_jointcoref import ConstraintError, CorefError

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
    doc = base("Mr. Hale came in. The sun shone. She sat down.")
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
        ([{"name": "Ann", "aliases": ["Lizzy"]}, LIZZY], "names both 'Ann' and 'Elizabeth"),
    ],
)
def test_a_bad_table_is_refused(component, names, message):
    with pytest.raises(CorefError, match=message):
        component(known_names=names)
