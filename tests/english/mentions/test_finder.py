import pytest

from spacy_jointcoref import CorefError, mention_filter


@pytest.fixture
def found(base, component):
    def find(text, **config):
        doc = component("joint_coref_mentions", **config)(base(text))
        return [span.text for span in doc.spans["coref_mentions"]]

    return find


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Mina thanked her coach.", ["Mina", "her coach", "her"]),
        ("Martin's car broke down.", ["Martin's car", "Martin's"]),
        ("Sue and Jack hired a van.", ["Sue and Jack", "Sue", "Jack", "a van"]),
        ("He read a book about trains.", ["He", "a book about trains", "trains"]),
        ("She met her mother-in-law.", ["She", "her mother-in-law", "her"]),
        ("This is new, and that is old.", ["This", "that"]),
        ("They visited the Boston office.", ["They", "the Boston office", "Boston"]),
    ],
)
def test_finds_nested_possessive_and_coordinated_phrases(found, text, wanted):
    assert found(text) == wanted


def test_a_relative_that_is_no_mention(found):
    assert "that" not in found("I lost the pen that you gave me.")


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n \n\n"])
def test_no_mention_crosses_a_blank_line(found, gap):
    mentions = found(f"The annual report{gap}Acme Corporation{gap}sales figures rose")
    assert mentions
    assert not any("\n" in mention for mention in mentions)


@pytest.mark.parametrize(
    ("name", "text", "phrase"),
    [
        ("stop_words", "I saw nothing.", "nothing"),
        ("urls", "Visit https://example.org today.", "https://example.org"),
        ("numbers", "The car cost $9,000.", "$9,000"),
        ("pleonastic_it", "It is essential to wear boots.", "It"),
        ("pleonastic_it", "It seems that we are late.", "It"),
        ("pleonastic_it", "It was snowing.", "It"),
        ("pleonastic_it", "It started to snow.", "It"),
    ],
)
def test_each_filter_drops_its_kind_and_can_be_switched_off(found, name, text, phrase):
    assert phrase not in found(text, filters=[name])
    assert phrase not in found(text)
    assert phrase in found(text, filters=[])


@pytest.mark.parametrize("text", ["It is ready to go.", "It is likely to break.", "It was long."])
def test_an_it_that_refers_is_kept(found, text):
    assert "It" in found(text)


def test_a_user_can_add_a_filter(found):
    mention_filter("test_houses")(lambda span: span.root.text == "house")
    assert found("Tom painted a house.", filters=["test_houses"]) == ["Tom"]


def test_an_unknown_filter_is_named_with_the_choices(found):
    with pytest.raises(CorefError, match=r"'numbrs'.*numbers"):
        found("Hello.", filters=["numbrs"])


def test_the_users_group_is_never_overwritten(base, component):
    doc = base("It was snowing in Leeds.")
    doc.spans["coref_mentions"] = [doc[:1]]
    assert list(component("joint_coref_mentions")(doc).spans["coref_mentions"]) == [doc[:1]]


def test_the_finders_own_group_is_replaced(base, component):
    doc = component("joint_coref_mentions", filters=[])(base("It was snowing in Leeds."))
    doc = component("joint_coref_mentions")(doc)
    assert [span.text for span in doc.spans["coref_mentions"]] == ["Leeds"]


def test_a_transcript_label_is_one_mention_however_it_is_tagged(found):
    text = "[10:32] maria.lopez: I sent it.\n[10:33] tom_42: I know.\n[10:34] maria.lopez: Good."
    assert [mention for mention in found(text) if len(mention) > 2] == [
        "maria.lopez", "tom_42", "maria.lopez",
    ]  # fmt: skip
