from types import SimpleNamespace

import pytest
import spacy

from spacy_jointcoref import CorefError, resolve_turn
from spacy_jointcoref.results import turn

QUESTION, RESOLVED = "Where was she born?", "Where was Nadia Boulanger born?"


@pytest.fixture(scope="module")
def light():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("joint_coref", config={"weights": "light"})
    return nlp


def chat(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]


def about(answer="She taught music in Paris."):
    return chat("Who is Nadia Boulanger?", answer, QUESTION)


def test_edits_count_from_the_last_message(light):
    result = resolve_turn(light, about())
    (edit,) = result.edits
    assert result.text == RESOLVED
    assert (QUESTION[edit.start : edit.end], edit.source) == ("she", None)
    assert RESOLVED[edit.resolved_start : edit.resolved_end] == "Nadia Boulanger"


def test_a_name_from_the_same_message_has_a_source(light):
    asked = "  Laura Diaz rang. What does she want?\n"
    result = resolve_turn(light, chat("Hello", "Hi.", asked))
    assert result.text == asked.replace("she", "Laura Diaz")
    assert asked[slice(*result.edits[0].source)] == "Laura Diaz"


def test_the_forms_of_chat_apis(light):
    image = {"type": "image_url", "image_url": {"url": "a.png"}}
    messages = [
        {"role": "system", "content": "You are Emma Stone."},
        {"role": "user", "content": [{"type": "text", "text": "Who is Nadia Boulanger?"}, image]},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "tool", "content": "Clara Wieck"},
        SimpleNamespace(role="assistant", content="She taught music in Paris."),
        {"role": "user", "content": [image, {"type": "text", "text": QUESTION}]},
        {"role": "system", "content": "Be brief."},
    ]
    assert resolve_turn(light, iter(messages)).text == RESOLVED
    assert resolve_turn(light, [*messages, {"role": "user", "content": [image]}]).text == ""
    assert resolve_turn(light, []).text == ""


def test_a_role_is_never_pasted(light):
    messages = chat("My cat is ill, and I am sad.", "I am sorry. Is it eating?")
    for count in (1, 2):
        result = resolve_turn(light, messages[:count], first_and_second_person=True)
        assert result.text == messages[count - 1]["content"]


def test_the_questions_alone_get_a_second_reading(light):
    messages = about("Clara Wieck, Amy Beach and Ethel Smyth wrote music too.")
    assert resolve_turn(light, messages, min_confidence=0.8).text == RESOLVED


def test_the_users_own_words_are_pasted(light):
    messages = chat("I bought a red kayak.", "The boat is light. The boat floats.", "Is it safe?")
    assert resolve_turn(light, messages).text == "Is the red kayak safe?"


def test_open_code_in_the_history_hides_nothing(light):
    assert resolve_turn(light, about("She taught music.\n```\nprint(1)")).text == RESOLVED


def test_one_chat_leaves_nothing_for_the_next(light):
    resolve_turn(light, about())
    assert resolve_turn(light, chat(QUESTION)).text == QUESTION


def test_a_longer_chat_gives_the_model_no_more_to_read(light, monkeypatch):
    texts, resolve = [], turn.parse_and_resolve

    def spy(nlp, text, **options):
        texts.append(text)
        return resolve(nlp, text, **options)

    monkeypatch.setattr(turn, "parse_and_resolve", spy)
    for count in (100, 1000):
        messages = chat(*["Go on.", "The river rose. " * count] * count) + about()
        assert resolve_turn(light, messages).text == RESOLVED
    assert texts[0] == texts[1]


@pytest.mark.parametrize(
    "messages", ["Hi", None, ["Hi"], {"role": "user"}, [{"content": "Hi"}], chat(7)]
)
def test_bad_messages(light, messages):
    with pytest.raises(CorefError, match="role"):
        resolve_turn(light, messages)


def test_a_name_that_opens_a_long_earlier_answer_is_found(light):
    answer = "Nadia Boulanger taught there. " + "The lessons were long and hard. " * 10
    asked = chat("Who taught at the school?", answer, "Was the school large?", "No.", QUESTION)
    assert resolve_turn(light, asked).text == RESOLVED
