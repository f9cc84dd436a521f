import random
from itertools import pairwise

import pytest
from spacy.tokens import Doc, DocBin

from spacy_jointcoref.english.names.spelling import is_well_formed
from spacy_jointcoref.errors import CorefError
from spacy_jointcoref.results.resolved import resolve_text
from spacy_jointcoref.text.clusters import write_clusters

# Each case is a marked text, and how its resolved text must end.
POSSESSIVES = [
    ("{Owen Pike|a} packed {his|a} bag.", "packed Owen Pike's bag."),
    ("{The sailors|a} mended {their|a} nets.", "mended the sailors' nets."),
    ("{The children|a} ate {their|a} lunch.", "ate the children's lunch."),
    ("{James|a} sold {his|a} car.", "sold James's car."),
    ("{Ann and James|a} sold {their|a} car.", "sold Ann and James's car."),
    ("{Emma|a} called. Paul thanked {her|a} and read {her|a} note.", "Emma and read Emma's note."),
    ("{Emma|a} called. Paul gave {her|a} a book.", "gave Emma a book."),
    ("{Emma|a} won. The prize is {hers|a}.", "is Emma's."),
    ("{The twins|a} won. The prize is {theirs|a}.", "is the twins'."),
    ("{Martin's|a} phone rang, and {he|a} left.", "and Martin left."),
    ("{Martin|a} didn’t sell {his|a} car.", "sell Martin’s car."),
    ("We saw {a clinic in Leeds|a}. {Its|a} director left.", ". The clinic's director left."),
    ("{The men at the gate|a} raised {their|a} hats.", "raised the men's hats."),
    ("{The head of the firm|a} lost {her|a} seat.", "lost the head of the firm's seat."),
    ("{The mother-in-law|a} lost {her|a} seat.", "lost the mother-in-law's seat."),
]
CAPITALS = [
    ("We saw {the museum|a}. {It|a} was full.", "The museum was full."),
    ("{The bridge|a} is old, but {it|a} is safe.", "but the bridge is safe."),
    ("{Engineers|a} say that {they|a} need time.", "that engineers need time."),
    ("{French farmers|a} say that {they|a} need rain.", "that French farmers need rain."),
    ("{The WHO|a} said that {it|a} would help.", "that the WHO would help."),
    ("We like {eBay|a}. {It|a} is cheap.", "eBay is cheap."),
    ('Tom said, "{The bus|a} is late." We waited for {it|a}.', "for the bus."),
    ("{my sister|a} left and {she|a} took the car", "and my sister took the car"),
    ("{Ann|a} came. Did {SHE|a} do it?", "Did Ann do it?"),
]
CONTRACTIONS = [
    ("{Laura|a} left. {She|a}'s a doctor.", "Laura is a doctor."),
    ("{Laura|a} left. {She|a}’s taken the car.", "Laura has taken the car."),
    ("{Laura|a} left. {She|a}'s tired.", "Laura is tired."),
    ("{Laura|a} left. {She|a}'ll call.", "Laura will call."),
    ("{The boys|a} left. {They|a}'re late.", "The boys are late."),
    ("{The boys|a} left. {They|a}'ve eaten.", "The boys have eaten."),
    ("{Paul|a} left. {He|a}'d never seen snow.", "Paul had never seen snow."),
    ("{Paul|a} left. {He|a}'d like tea.", "Paul would like tea."),
    ("{The vase|a} fell. {It|a}'s broken.", "The vase is broken."),
]
AGREEMENT = [
    ("{Alex|a} called. {They|a} are late.", "Alex is late."),
    ("{Alex|a} called. {They|a}'re late.", "Alex is late."),
    ("{Alex|a} called. {They|a} don't drive.", "Alex doesn't drive."),
    ("{Alex|a} called. Were {they|a} late?", "Was Alex late?"),
    ("{The firm|a} grew. {They|a} buy wool and carry it.", "The firm buys wool and carries it."),
    ("{The firm|a} grew. {They|a} can buy and sell.", "The firm can buy and sell."),
    ("{The firms|a} grew. {They|a} buy wool.", "The firms buy wool."),
]
NAMES = [
    (
        "{Alice|a} rang {{her|a} brother|b}. {He|b} slept.",
        "Alice's brother. Alice's brother slept.",
    ),
    (
        "{Helen Ward, who runs the clinic|a}, retired. {She|a} keeps bees.",
        ". Helen Ward keeps bees.",
    ),
    ("{Helen Ward, the director,|a} retired. {She|a} keeps bees.", ". Helen Ward keeps bees."),
    ("{My brother, Tom Hale,|a} retired. {He|a} keeps bees.", ". Tom Hale keeps bees."),
    ("{The man who sold us the house|a} rang. {He|a} was angry.", ". The man was angry."),
    ("{The University of Oslo|a} grew. {It|a} is big.", ". The University of Oslo is big."),
    ("{Texas student Ahmed Khan|a} won. {He|a} smiled.", ". Ahmed Khan smiled."),
    ("{Home Secretary Ann Hale|a} won. {She|a} smiled.", ". Ann Hale smiled."),
    ("{Poor Jo|a} lost. {She|a} wept.", ". Jo wept."),
    ("{Some of the boys|a} came. {They|a} sat.", ". Some of the boys sat."),
    ("{The rocks around me|a} shone. {Their|a} tops were wet.", ". The rocks' tops were wet."),
    ("{Acme Corp|a} grew. {Acme|a} hired. {Acme|a} said {it|a} won.", "said Acme Corp won."),
    ("{Ann|a} won. {Ann|a} left. Then {Mia Lee|a} came. {She|a} ate.", ". Mia Lee ate."),
    ("{Dr. Lee|a} won. {She|a} smiled.", ". Dr. Lee smiled."),
    ("{Lang|a} won. {Rebecca Lang|a} spoke. {She|a} smiled.", ". Rebecca Lang smiled."),
    ("{The winner|a} spoke. {Rebecca|a} sat. {She|a} smiled.", ". Rebecca smiled."),
    ("{Julia, Tom and Ann|a} came. {They|a} ate.", ". Julia, Tom and Ann ate."),
    ("{{Tom|b} and {his|b} wife|a} came. {They|a} ate.", ". Tom and his wife ate."),
    ("Before {he|a} left, {Daniel|a} ate.", "Before Daniel left, Daniel ate."),
    ("I bought {a laptop|a} and broke {it|a}.", "broke the laptop."),
    ("{Two men|a} came. {They|a} sat.", ". The two men sat."),
    ("{Margaret\r\nHolloway|a} came. {She|a} ate.", ". Margaret Holloway ate."),
    ("{The **new** _red_ car|a} came. {It|a} shone.", ". The new red car shone."),
    ("Try {the [Acme](https://a.org/x) tool|a}. {It|a} works.", ". The Acme tool works."),
    ("Call {the `load` function|a}. {It|a} works.", ". The load function works."),
    ("  {Ann|a} met {Tom|b}.\r\n\r\n\t{She|a}  paid {him|b}.  ", "\r\n\r\n\tAnn  paid Tom.  "),
    ("{Ann|a} left. Tom saw {her|a} ", "Tom saw Ann "),
    ("{Anna de la Cruz|a} won. {She|a} smiled.", ". Anna de la Cruz smiled."),
    ("{A boy called Hugo|a} came. {He|a} sat.", ". Hugo sat."),
    ("We saw {the city of Leeds|a}. {It|a} is big.", ". Leeds is big."),
    ("He wanted {an Anne Hale|a}. {She|a} sat.", ". Anne Hale sat."),
    (
        "{Royal Mint|a} cuts jobs\n\nStaff at {the Royal Mint|a} met. {It|a} said little.",
        ". The Royal Mint said little.",
    ),
    ("{Acme Widgets|a}, Inc. grew. {It|a} hired.", ". Acme Widgets, Inc. hired."),
    ("{Mr Hale|a} ate. {Mr Hale|a} ate. {Upper Hale|a} is far. {He|a} sat.", ". Mr Hale sat."),
    (
        "{The Arts, Sport and Tourism Committee|a} sat. {It|a} rose.",
        ". The Arts, Sport and Tourism Committee rose.",
    ),
    (
        "We studied {ways of coping|a} with grief. We list {them|a}.",
        "list ways of coping with grief.",
    ),
    ("{Children who skip meals|a} tire. {They|a} doze.", ". The children doze."),
    ("We met a retired {Mason John Petrie|a}. {He|a} waved.", ". John Petrie waved."),
    ("{The Home Secretary, Ann Hale,|a} won. {She|a} smiled.", ". Ann Hale smiled."),
    ("We hire firms such as {Acme|a} when {it|a} has staff.", "when Acme has staff."),
    ("{Ida Roth|a} is {the Mayor of Ely|a:0.6}. {She|a} sings.", ". Ida Roth sings."),
    ("Rents {rose|a}. {The increase|a} hurt, and {it|a} lasted.", "and the increase lasted."),
    ("{The tool|a} is new. {It|a} is easy to use.", ". The tool is easy to use."),
    ("{The bank|a} grew. {It|a} is ready to hire staff.", ". The bank is ready to hire staff."),
    (
        "{A guest|a} came. {The traveller|a} ate. {The traveller|a} rose as {she|a} spoke.",
        "as the traveller spoke.",
    ),
]
LEFT_ALONE = [
    "{The wasps|a} built a nest. Why is {it|a:0.9} grey?",
    "",
    "{He|a} yawned as {he|a} read.",
    "{The boys|a} came, and we fed {them|a} all.",
    "{Mark|a} hurt {himself|a}.",
    "Prices {rose|a}. {It|a} hurt.",
    "{The plan|a} failed. {That|a} was bad.",
    "{A man proud of {his|a} work|a} came.",
    "{Every student|a} brought {their|a} book.",
    "{Nobody|a} said that {they|a} knew.",
    "Ask {the owner|a} whether {he|a} or {she|a} agrees.",
    "{The soup|a} is hot, isn't {it|a}?",
    '"{I|a} sold {my|a} boat," {Clara|a} said.',
    "{The loop|a} is short.\n\n```\nwhile {it|a}: pass\n```",
    "{The loop|a} is short, as `{it|a}` shows.",
    "{Ann|a} met Mia. {She|a:0.3} smiled.",
    "{Tarn|a} was founded in 1990. {He|a:0.95} retired early.",
    "{The novel|a} sold well. {She|a:0.95} moved to Rome.",
    "{The trip|a} was long. {It|a} is hard to explain what went wrong.",
    "{The trip|a} was long. {It|a} looks as if we missed a turn.",
    "{The door|a} opened. Was {it|a} your brother?",
    "{He|a} sat down. We waited for hours. Then {Omar|a:0.7} spoke.",
]


@pytest.mark.parametrize(
    ("marked", "ending"), POSSESSIVES + CAPITALS + CONTRACTIONS + AGREEMENT + NAMES
)
def test_pronouns_become_names(annotate, marked, ending):
    assert resolve_text(annotate(marked)).text[-len(ending) :] == ending


@pytest.mark.parametrize("marked", LEFT_ALONE)
def test_what_is_left_alone(annotate, marked):
    doc = annotate(marked)
    resolved = resolve_text(doc)
    assert (resolved.text, resolved.edits) == (doc.text, ())


@pytest.mark.parametrize("slot", ["{shop}", "{{ user_name }}", "[CLIENT_1]", "<COMPANY_NAME>"])
def test_a_placeholder_is_pasted_whole(base, phrase, slot):
    doc = base(f"The owner of {slot} rang today. She is angry.")
    inside = next(token for token in doc[3:] if token.text[0].isalpha())
    she = phrase(doc, "She")
    write_clusters(doc, [[(0, inside.i + 1), (she.start, she.end)]])
    assert resolve_text(doc).text.endswith(f". The owner of {slot} is angry.")


def test_a_name_that_breaks_off_at_a_title_is_completed(annotate):
    doc = annotate("{Lady Hale and Mrs|a} Croft came. {They|a} sat.")
    assert resolve_text(doc).text.endswith(". Lady Hale and Mrs Croft sat.")


def test_descriptions_have_a_threshold_of_their_own(annotate):
    marked = "{Acme|a} grew. {The firm|a:0.4} hired, and {it|a:0.4} won."
    doc = annotate(marked, min_description_confidence=0.3)
    assert resolve_text(doc, descriptions=True).text == "Acme grew. Acme hired, and it won."
    assert resolve_text(doc, descriptions=True, min_confidence=0.5).text == doc.text


def test_a_description_keeps_what_a_comma_sets_off(annotate):
    doc = annotate("{Acme|a} grew. {The firm, which makes hats|a}, hired.")
    assert resolve_text(doc, descriptions=True).text == "Acme grew. Acme, which makes hats, hired."


@pytest.mark.parametrize(
    "marked",
    [
        "{Qantas|a} grew. {The national airline|a}, {Qantas|a} has a new chief.",
        "{Lee|a} fled. {The young clerk|a} named {Lee|a} was never seen again.",
        "{Acme|a} grew. It acts as {the supplier|a}.",
        "{Mosul|a} fell. Troops entered {the largest city|a}.",
        "You may copy {this Package|a}. Keep {the package|a} whole, and name {the Package|a}.",
        "{Acme|a} grew. {The ships|a} sailed.",
        "{XR-7|a} flew. {The XR-7|a} landed.",
    ],
)
def test_a_description_stays_where_the_name_would_repeat_or_lose_something(annotate, marked):
    edits = resolve_text(doc := annotate(marked), descriptions=True).edits
    assert [doc.text[edit.start : edit.end] for edit in edits] == []


@pytest.mark.parametrize(
    ("marked", "ending"),
    [
        ("{Man|a} held after fire\n\nPolice say {he|a} ran.", "say the man ran."),
        ("{Man|a} held\r\n\r\n{The suspect|a} says {he|a} ran.", "says the man ran."),
        ("{Local teacher|a} wins prize\n\n{She|a} is glad.", "The local teacher is glad."),
        ("{Bush|a} visits farm\n\n{Bush|a} saw a bush and {he|a} left.", "and Bush left."),
        ("{Water|a} runs short\n\nSoon {it|a} may be gone.", "ater may be gone."),
    ],
)
def test_a_noun_in_a_headline_is_no_name_and_gets_its_article_back(annotate, marked, ending):
    assert resolve_text(annotate(marked)).text.endswith(ending)


def test_a_role_does_not_stand_in_for_a_name(annotate):
    doc = annotate("{Ida Roth|a} served as {head cook|a:0.6}. Later {she|a} left.")
    assert resolve_text(doc).text.endswith("Later Ida Roth left.")


@pytest.mark.parametrize(
    ("marked", "ending"),
    [
        ("{Ida Roth|a} won. {She|a} sat. {Roth|a} spoke.", "won. Roth sat. Roth spoke."),
        ("{Ida K. Roth|a} won. {She|a} sat.", "won. Roth sat."),
        ("{Ida K. Roth|a} met {Paul Roth|b}. {She|a} sat.", ". Ida K. Roth sat."),
        ("{Ida Roth|a} won. {She|a} sat.", "won. Ida Roth sat."),
    ],
)
def test_a_person_goes_by_a_short_name_that_is_nobody_elses(annotate, marked, ending):
    doc = annotate(marked)
    assert resolve_text(doc).text.endswith(ending)
    assert resolve_text(list(doc.sents)[1]).text.startswith("Ida ")


def test_a_description_takes_a_later_name_only_if_that_is_sure(annotate):
    marked = "{The town|a} is small. We stayed a week. {Ely|a:%s} has a market."
    assert resolve_text(annotate(marked % 0.8), descriptions=True).edits == ()
    assert resolve_text(annotate(marked % 0.95), descriptions=True).text.startswith("Ely is")


def test_one_speakers_we_is_not_anothers(annotate):
    turns = [[0, 6, "Ann", -1], [6, 10, "Bo", -1]]
    doc = annotate("{Acme|a} grew and {we|a} hired. {We|a} lack money.", turns=turns)
    resolved = resolve_text(doc, first_and_second_person=True).text
    assert resolved == "Acme grew and Acme hired. We lack money."


def test_a_name_that_breaks_off_at_a_hyphen_is_not_well_formed():
    assert not is_well_formed("al-")
    assert is_well_formed("al-Farabi") and is_well_formed("Grade A-")


def test_threshold(annotate):
    doc = annotate("{Ann|a} met Mia. {She|a:0.3} smiled, and {she|a:0.8} left.")
    assert resolve_text(doc, min_confidence=0).text.count("Ann") == 3
    assert resolve_text(doc, min_confidence=0.9).text == doc.text


def test_an_unsure_pronoun_stays_inside_a_pasted_name(annotate):
    doc = annotate("{Alice|a} rang {{her|a:0.2} brother|b}. {He|b} slept.")
    assert resolve_text(doc).text == "Alice rang her brother. Her brother slept."


def test_first_and_second_person(annotate):
    doc = annotate("{Nina|a}: {I|a} need {your|b} key.\n{Omar|b}: Are {you|a} sure? {I|b}'m out.")
    assert resolve_text(doc).text == doc.text
    assert resolve_text(doc, first_and_second_person=True).text == (
        "Nina: Nina needs Omar's key.\nOmar: Is Nina sure? Omar is out."
    )


def test_a_label_outranks_a_wrong_link(annotate):
    doc = annotate("Bo: {Ann|a} took {my|a} key.", turns=[[2, 7, "Bo", 0]])
    assert resolve_text(doc, first_and_second_person=True).text == "Bo: Ann took Bo's key."


def test_a_given_label_names_its_speaker(annotate):
    doc = annotate(
        "{I|a} have {my|a} key. {I|b} do not.", turns=[[0, 5, "Ann", -1], [5, 9, "Bo", -1]]
    )
    assert resolve_text(doc, first_and_second_person=True).text == "Ann has Ann's key. Bo does not."


@pytest.mark.parametrize(
    ("speaker", "ending"), [("{Clara|c}", "Clara's sister was."), ("Clara", "She was.")]
)
def test_my_is_not_pasted_into_another_voice(annotate, speaker, ending):
    marked = f'"{{{{My|c}} sister|a}} is ill," said {speaker}. {{She|a}} was.'
    assert resolve_text(annotate(marked, turns=[[0, 7, "", 8]])).text.endswith(ending)


def test_descriptions(annotate):
    doc = annotate("{Acme|a} is {the maker|a}. {The firm|a} grew, and {the firm's|a} staff left.")
    assert resolve_text(doc).text == doc.text
    assert resolve_text(doc, descriptions=True).text == (
        "Acme is the maker. Acme grew, and Acme's staff left."
    )


def test_a_span_takes_names_from_the_whole_doc(annotate):
    doc = annotate("{Ann|a} won. Then {she|a} rang {her|a} coach. {Ann|a} said {she|a} was glad.")
    _, second, third = doc.sents
    assert resolve_text(second).text == "Then Ann rang Ann's coach."
    edit = resolve_text(second).edits[0]
    assert (edit.start, edit.entity_id, edit.source) == (len("Then "), 1, (0, 3))
    assert resolve_text(second, once=True).text == "Then Ann rang her coach."
    assert resolve_text(third, once=True).text == third.text


def test_after_a_docbin_round_trip(annotate, base):
    doc = annotate("{Ann|a} met {Mia|b}. {She|a:0.3} paid {her|b}.")
    (copy,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(base.vocab)
    assert resolve_text(copy).text == "Ann met Mia. She paid Mia."
    assert (
        resolve_text(Doc(base.vocab).from_json(doc.to_json())).text == "Ann met Mia. Ann paid Mia."
    )


def test_a_doc_with_no_parse(annotate):
    doc = annotate("{The girl, who won,|a} sang. Tom saw {her|a} in {her|a} car.", parse=False)
    assert resolve_text(doc).text.endswith("Tom saw the girl in the girl's car.")


def test_bad_input(annotate, base):
    with pytest.raises(CorefError, match="add_pipe"):
        resolve_text(base("Ann left."))
    with pytest.raises(CorefError, match="not str"):
        resolve_text("Ann left.")
    with pytest.raises(CorefError, match="from 0 to 1"):
        resolve_text(annotate("Hi."), min_confidence=50)


PIECES = [
    "Ann", "the old men", "her brother", "She's", "they're", "I'm", "his", "her", "it", "They",
    "you", "we", "have", "saw", "and", "who left", ",", ".", "'s", "\r\n", "\n\n", " ", "“", "”",
    "`it`", "**", "🙂", "https://a.org/it", "the firm's", "(", "Bo:", "myself",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(3))
def test_edits_turn_the_input_into_the_output(base, seed):
    rng = random.Random(seed)
    texts = [" ".join(rng.choices(PIECES, k=rng.randint(1, 40))) for _ in range(40)]
    edit_count = 0
    for doc in [*base.pipe(texts), *map(base.make_doc, texts)]:
        clusters = [set(), set(), set()]
        for start in range(len(doc)):
            rng.choice(clusters).add((start, min(start + rng.choice([1, 1, 2, 5]), len(doc))))
        write_clusters(doc, [sorted(cluster) for cluster in clusters if cluster])
        start = rng.randrange(len(doc))
        for source in (doc, doc[start : rng.randint(start, len(doc))]):
            names = ("first_and_second_person", "descriptions", "once")
            resolved = resolve_text(source, **{name: rng.random() < 0.5 for name in names})
            text = source.text
            for edit in reversed(resolved.edits):
                assert resolved.text[edit.resolved_start : edit.resolved_end] == edit.text
                assert edit.text and "\n" not in edit.text
                text = text[: edit.start] + edit.text + text[edit.end :]
            assert text == resolved.text
            assert all(a.end <= b.start for a, b in pairwise(resolved.edits))
            edit_count += len(resolved.edits)
    assert edit_count > 50


def test_the_result_as_plain_data(annotate):
    data = resolve_text(annotate("{Ann|a} said {she|a:0.9} won.")).to_dict()
    edit = {"start": 9, "end": 12, "text": "Ann", "resolved_start": 9, "resolved_end": 12}
    assert data == {
        "text": "Ann said Ann won.",
        "edits": [edit | {"entity_id": 1, "source": [0, 3], "confidence": 0.9}],
    }
