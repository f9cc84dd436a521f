import pytest

from spacy_jointcoref.english.words.personal_names import may_be_one_person, read_name


@pytest.fixture(scope="module")
def cast_of(mentions_of):
    """The distinct names of each person, with people and names in order of first use."""

    def cast_of(*texts):
        mentions = mentions_of(*texts)
        words = mentions.tokens.words
        people = sorted(mentions.names.cast.people[1:], key=lambda person: person.uses[0])
        return [
            list(dict.fromkeys(" ".join(words[use.start : use.end]) for use in person.uses))
            for person in people
        ]

    return cast_of


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Anna Lee spoke. Ms Lee left. Anna waved.", [["anna lee", "ms lee", "anna"]]),
        ("Ilse Moreau runs the mill. Moreau is busy.", [["ilse moreau", "moreau"]]),
        ("Mr Hale opened the shop. Dr Hale came later.", [["mr hale"], ["dr hale"]]),
        (
            "Mr Dane and Mrs Dane sat. Mrs John Dane came.",
            [["mr dane"], ["mrs dane"], ["mrs john dane"]],
        ),
        ("Robert Ames and Tina Cole wrote it. Bob drew.", [["robert ames", "bob"], ["tina cole"]]),
        ("Cicely Mary Barker painted. She was ill.", [["cicely mary barker"]]),
        ("Anna de la Cruz spoke. Ms de la Cruz left.", [["anna de la cruz", "ms de la cruz"]]),
        ("Margaret Voss retired. Peggy Voss sails.", [["margaret voss", "peggy voss"]]),
        (
            "Ian Royce is the son of Alan Royce. Royce studied law.",
            [["ian royce", "royce"], ["alan royce"]],
        ),
        (
            "Petra Novak met Karl Novak. Novak said he was late.",
            [["petra novak"], ["karl novak", "novak"]],
        ),
        (
            "John Hart Jr. thanked John Hart Senior today.",
            [["john hart jr."], ["john hart senior"]],
        ),
        ("Vera Lind (born Vera Roth) was an actress.", [["vera lind", "vera roth"]]),
        ("Tom Gray, known as Eddie Storm, sings.", [["tom gray", "eddie storm"]]),
        ("Dora Quill writes. Her real name is Agnes Bird.", [["dora quill", "agnes bird"]]),
        ("Anna Lee met a man called Tom. Tom smiled.", [["anna lee"], ["tom"]]),
        ("tariq parked. he got out. oliver waved. he smiled.", [["tariq"], ["oliver"]]),
        ('Lena Marr ("Buyer") signs. Buyer says she will pay.', [["lena marr"]]),
        ("We live in Florence, on Victoria Street, near Acme Inc.", []),
        ("Anne Says Her Prayers\n\nAnne knelt and she wept.", [["anne"]]),
    ],
)
def test_names_are_grouped(cast_of, text, people):
    assert cast_of(text) == people


def test_each_doc_has_its_own_cast(cast_of):
    assert cast_of("Anna Lee spoke.", "Ms Lee left.", "") == [["anna lee"], ["ms lee"]]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("j. smith", "john smith", True),
        ("hillary clinton", "hillary rodham clinton", True),
        ("josé ruiz", "jose ruiz", True),
        ("mr. lee", "senator lee", True),
        ("mr. lee", "mrs. lee", False),
        ("miss lee", "mrs. lee", False),
        ("paul lee", "paula lee", False),
        ("edwin r. lee", "edwin r. k. lee", True),
        ("edwin k. lee", "edwin r. k. lee", False),
        ("al moreno", "rita moreno", False),
        ("al - masri", "omar al - masri", True),
        ("walter elliot", "william walter elliot", False),
    ],
)
def test_which_names_may_be_one_persons(one, other, expected):
    assert may_be_one_person(read_name(one.split()), read_name(other.split())) == expected


@pytest.mark.parametrize(
    ("one", "other", "pronoun"),
    [("Hugh", "Mateo", "He"), ("Ivy", "April", "She"), ("Miss Orr", "Mrs Orr", "She")],
)
def test_no_chain_of_pronouns_joins_two_people(nlp, clusters, one, other, pronoun):
    text = f"{one} locked the shed. {pronoun} hid the key. {other} came by. {pronoun} knocked."
    found = clusters(nlp(text))
    assert any(one in cluster for cluster in found)
    assert not any(one in cluster and other in cluster for cluster in found)


def test_known_names_outrank_the_cast(base, component, clusters):
    resolver = component(known_names=[{"name": "Hugh", "aliases": ["Mateo"]}])
    doc = resolver(base("Hugh locked the shed. Mateo came by."))
    assert clusters(doc) == [["Hugh", "Mateo"]]


def test_an_animal_whose_name_keeps_coming_back_is_of_the_cast(cast_of):
    text = "Biscuit barked, and he ran. " * 3 + "We whistled for Biscuit. " * 8
    assert cast_of(text) == [["biscuit"]]


def test_servants_call_a_son_by_mr_and_his_given_name(cast_of):
    text = "Oswald Penhale came in.\n\n“Your bath is ready, Mr. Oswald.”"
    assert cast_of(text) == [["oswald penhale", "mr. oswald"]]


def test_a_narrator_may_vary_a_name_within_a_sentence(cast_of):
    text = "Edith Penhale came home. " + "Edith sat down, for Miss Penhale was tired. " * 12
    assert cast_of(text) == [["edith penhale", "edith", "miss penhale"]]


def test_sisters_who_meet_are_two(cast_of):
    text = "Edith Penhale came home. " + "Edith poured the tea for Miss Penhale. " * 12
    assert cast_of(text) == [["edith penhale", "edith"], ["miss penhale"]]


def test_a_plain_surname_is_the_fathers(cast_of):
    text = "Miss Edith Penhale met Mr. Hugh Penhale. Penhale knew that Hugh Penhale was hated. "
    daughter, father = cast_of(text + "Edith waited. Penhale said he was ill. " * 12)
    assert "penhale" in father and "penhale" not in daughter


@pytest.mark.parametrize("call", ["Mother", "Bunty"])
def test_a_name_that_is_only_called_out_is_hers_who_answers(cast_of, call):
    talk = f"“Is it late, {call}?” asked Hugh.\n\n“Not very,” said Mrs. Orde.\n\nIt rained.\n\n"
    assert cast_of(talk * 12) == [[call.lower(), "mrs. orde"], ["hugh"]]


def test_a_bystander_does_not_take_the_narrators_name(cast_of):
    talk = "“Hush,” said Mrs. Orde.\n\n“Is it late, Edith?” asked Hugh.\n\n“No,” I said.\n\n"
    assert ["edith"] in cast_of(talk * 12)


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Dr. Ian Royce came. “Ask Doc Royce.”", [["dr. ian royce", "doc royce"]]),
        ("Hugh Orde sang. Fat Hugh Orde slept. " * 3, [["hugh orde", "fat hugh orde"]]),
        ("Mrs. John Orde came. Mrs. Orde sat.", [["mrs. john orde", "mrs. orde"]]),
        ("Victoria said she had sailed on Lake Victoria.", [["victoria"]]),
        ("Us'd said he was cold. " * 12, []),
    ],
)
def test_the_ways_of_a_novel(cast_of, text, people):
    assert cast_of(text) == people


def test_a_namesake_baby_is_no_alias(cast_of):
    text = "Edith said she was cold. " * 12 + "“I have a girl besides Tom, christened Edith.”"
    assert ["edith"] in cast_of(text)
