"""What changes around a pronoun when a name takes its place."""

from spacy.tokens import Token

from ...text.line_ends import with_line_feeds
from ..words.lists import POSSESSIVES
from ..words.rewriting_words import (
    CLITICS,
    NOT_AFTER_POSSESSIVE,
    STATE_PARTICIPLES,
    TAKE_AN_INFINITIVE,
    THIRD_SINGULAR,
    UNCHANGED_PARTICIPLES,
)

_SUBJECTS = ("nsubj", "nsubjpass")
_AUXILIARIES = ("aux", "auxpass")
_LOOK_AROUND = 6


def plain(token: Token) -> str:
    return token.lower_.replace("’", "'")


def words_after(token: Token) -> list[Token]:
    """The next few tokens that are neither white space nor emphasis."""
    return [
        t for t in token.doc[token.i + 1 : token.i + _LOOK_AROUND] if t.text.strip().strip("_*")
    ]


def words_before(token: Token) -> list[Token]:
    """The same backwards, nearest first."""
    earlier = token.doc[max(token.i - _LOOK_AROUND, 0) : token.i]
    return [t for t in earlier if t.text.strip().strip("_*")][::-1]


def starts_sentence(token: Token) -> bool:
    if token.i == 0 or token.is_sent_start:
        return True
    for earlier in reversed(token.doc[max(token.i - _LOOK_AROUND, 0) : token.i]):
        line_ends = with_line_feeds(earlier.text).count("\n")
        if line_ends > 1 or earlier.text[-1] in ".!?:“‘|#>":
            return True
        if earlier.is_quote and not earlier.whitespace_:
            return True
        if any(map(str.isalnum, earlier.text)):
            return False
        if earlier.i == 0 or earlier.is_sent_start or line_ends:
            return earlier.i == 0 or bool(earlier.is_sent_start) or earlier.nbor().text in "-*+"
    return False


def is_possessive(pronoun: Token) -> bool:
    if pronoun.lower_ != "her":
        return pronoun.lower_ in POSSESSIVES
    following = next(iter(words_after(pronoun)), None)
    if following is None or (following.is_punct and not following.is_quote):
        return False
    if following.lower_ in ("a", "an", "the", "and", "to"):
        return False
    if pronoun.dep_ or pronoun.tag_:
        return pronoun.dep_ == "poss" if pronoun.dep_ else pronoun.tag_ == "PRP$"
    return following.lower_ not in NOT_AFTER_POSSESSIVE


def possessive(name: str, is_plural: bool, apostrophe: str) -> str:
    if name.endswith(("'s", "’s")):
        return name
    is_plural = is_plural and not (" and " in name and name.split()[-1][0].isupper())
    return name + apostrophe + ("" if is_plural and name.endswith("s") else "s")


def capitalised_like(name: str, replaced: Token) -> str:
    """A name such as "iPhone" or "maria.lopez" keeps its own case."""
    is_capital = replaced.text[0].isupper()
    if replaced.text.isupper():  # "I", or a stressed "SHE"
        is_capital = starts_sentence(replaced)
    first = name.split()[0]
    is_plain = first.islower() and not any(mark in first[:-1] for mark in "._@")
    return name[0].upper() + name[1:] if is_capital and is_plain else name


def spelled_out(pronoun: Token) -> tuple[Token, str] | None:
    """The contracted verb after a pronoun, and its full form: no noun takes "'re"."""
    if pronoun.whitespace_ or pronoun.i + 1 == len(pronoun.doc):
        return None
    clitic = pronoun.nbor()
    # The tokenizer also splits "shes" and "Ive".
    form = "'" + plain(clitic).lstrip("'")
    if form not in CLITICS:
        return None
    later = [
        word
        for word in words_after(clitic)
        if (word.tag_ != "RB" and word.lower_ != "not") or word.lower_ in ("better", "rather")
    ]
    if later and form == "'d" and _follows_had(later[0]):
        return clitic, "had"
    if later and form == "'s" and _follows_has(later[0]):
        return clitic, "has"
    return clitic, CLITICS[form]


def _follows_had(verb: Token) -> bool:
    if verb.lower_ in ("better", "best", "been", "got"):
        return True
    if verb.lower_ in UNCHANGED_PARTICIPLES or verb.tag_:
        return verb.tag_ in ("VBN", "VBD")
    return verb.lower_.endswith("ed")


def _follows_has(verb: Token) -> bool:
    if verb.lower_ in ("been", "got", "had"):
        return True
    if verb.tag_ not in ("VBN", "VBD"):
        return False
    roles = {child.dep_ for child in verb.children}
    if "agent" in roles:
        return False
    if verb.lower_ in STATE_PARTICIPLES:
        return "dobj" in roles or verb.lower_ == "gone"
    # With no object, a thing is more often acted upon ("it's broken") than a person is.
    is_thing = any(word.lower_ == "it" for word in words_before(verb)[:3])
    return bool(roles & {"dobj", "ccomp", "xcomp", "attr"}) or not (is_thing and "auxpass" in roles)


def agreeing_verbs(subject: Token) -> list[Token]:
    """The verbs and auxiliaries that take their person and number from a pronoun."""
    if not subject.dep_:
        return [word for word in words_after(subject)[:1] if word.lower_ in THIRD_SINGULAR]
    if subject.dep_ not in _SUBJECTS or any(child.dep_ == "conj" for child in subject.rights):
        return []
    verbs: list[Token] = []
    clauses = [subject.head]
    while clauses:
        clause = clauses.pop()
        auxiliary = next((child for child in clause.lefts if child.dep_ in _AUXILIARIES), None)
        # In "I can sing and dance" the second verb leans on the first auxiliary.
        if auxiliary is not None or not verbs or verbs[0].dep_ not in _AUXILIARIES:
            verbs.append(auxiliary if auxiliary is not None else clause)
        clauses += [
            child
            for child in clause.rights
            if child.dep_ == "conj" and not any(c.dep_ in _SUBJECTS for c in child.children)
        ]
    # The tagger takes the second verb of "they buy and sell" for an infinitive.
    present = ("VBP", "VB") if verbs[0].tag_ == "VBP" else ("VBP",)
    return [
        verb
        for verb in verbs
        if verb.lower_ in ("am", "are", "were")
        or (verb.tag_ in present and verb.lemma_.lower() in (verb.lower_, ""))
    ]


def third_singular(verb: str) -> str:
    lower = verb.lower()
    if lower in THIRD_SINGULAR:
        form = THIRD_SINGULAR[lower]
    elif lower.endswith(("s", "sh", "ch", "x", "z", "o")):
        form = lower + "es"
    elif lower.endswith("y") and lower[-2:-1] not in "aeiou":
        form = lower[:-1] + "ies"
    else:
        form = lower if lower in ("got", "is", "has", "will", "would", "had") else lower + "s"
    return form.upper() if verb.isupper() else form.capitalize() if verb.istitle() else form


def must_stay(pronoun: Token) -> bool:
    """Whether a name could not stand here: "he or she", "he who", "isn't it?", "thank you"."""
    before = [word.lower_ for word in words_before(pronoun)] + ["", "", ""]
    after = [word.lower_ for word in words_after(pronoun)] + ["", ""]
    other_sex = {"he": "she", "she": "he", "his": "her", "him": "her", "her": "his him"}
    for side in (before, after):
        if side[0] in ("or", "/") and side[1] in other_sex.get(pronoun.lower_, "").split():
            return True
    if after[0] == "-" and not pronoun.whitespace_ and not pronoun.nbor().whitespace_:
        return after[1].isalpha() and not pronoun.dep_.startswith(("nsubj", "dobj", "pobj"))
    if (before[0], pronoun.lower_) == ("thank", "you") or after[0] == "who":
        return pronoun.dep_ != "dative" and before[0] not in ("told", "tell", "asked", "ask")
    if pronoun.lower_ in ("them", "us") and after[0] in ("all", "both"):
        return True
    # In an unparsed Doc the tokenizer can leave stale edges, and `rights` then crashes Python.
    children = pronoun.rights if pronoun.dep_ else ()
    if any(child.dep_ == "appos" and child.tag_[:2] == "NN" for child in children):
        return True
    asks = after[0] == "?" or after[:2] == ["not", "?"]
    auxiliary = 1 if before[0] in ("n't", "n’t") else 0
    return asks and before[auxiliary + 1] == "," and pronoun.dep_ != "dobj"


def means_nothing(pronoun: Token) -> bool:
    """As in "it is hard to know what went wrong", "it looks as if" and a filler's "you know"."""
    verb, after = pronoun.head, [word.lower_ for word in words_after(pronoun)] + ["", ""]
    if pronoun.lower_ in ("you", "i"):
        return after[0] in ("know", "mean", "see") and after[1] == ","
    if pronoun.lower_ != "it" or pronoun.dep_ not in _SUBJECTS:
        return False
    parts = [word for word in verb.rights if word.i > pronoun.i]
    if verb.lemma_ in ("seem", "look", "sound", "feel", "appear"):
        return any(
            word.dep_ in ("advcl", "ccomp") and _opens_with(word, "like as if though that")
            for word in parts
        )
    predicate = next((word for word in [verb, *parts] if word.dep_ in ("acomp", "attr")), None)
    if predicate is None or not (verb.lemma_ == "be" or predicate == verb):
        return False
    if predicate.ent_type_ == "PERSON" or predicate.tag_ == "PRP":
        return True
    if predicate.dep_ == "attr" and verb.i < pronoun.i:  # "Is it your turn?" asks who or what.
        return predicate.tag_ == "NN" and _opens_with(predicate, "the my your his her our")
    clauses = [
        word for word in (*parts, *predicate.rights) if word.dep_ in ("xcomp", "ccomp", "advcl")
    ]
    return predicate.dep_ == "acomp" and any(
        _opens_with(clause, "that whether") or _is_subject_clause(clause, predicate)
        for clause in clauses
    )


def _opens_with(head: Token, words: str) -> bool:
    return head.left_edge.lower_ in words.split()


def _is_subject_clause(clause: Token, adjective: Token) -> bool:
    """In "it is easy to read" and "it is ready to hire staff", "it" is something."""
    roles = {child.dep_ for child in clause.rights}
    is_whole = clause.lemma_ in ("say", "be") or not roles.isdisjoint(("dobj", "ccomp", "xcomp"))
    takes_subject = adjective.lower_ in TAKE_AN_INFINITIVE or adjective.tag_ != "JJ"
    has_degree = any(child.lower_ in ("too", "enough") for child in adjective.children)
    return _opens_with(clause, "to for") and is_whole and not (takes_subject or has_degree)


def binds_reflexive(subject: Token) -> bool:
    """Whether its clause has a "myself", which would not agree with a name."""
    if subject.dep_ not in _SUBJECTS:
        return False
    clause = subject.doc[subject.i : min(subject.head.right_edge.i + 1, subject.i + 12)]
    return any(word.lower_ in ("myself", "yourself", "ourselves", "yourselves") for word in clause)
