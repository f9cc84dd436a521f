"""The English words by which layout and speech are recognised."""

from .lists import word_set

MAIL_HEADERS = word_set("from to cc bcc subject date sent reply-to attachments re fw fwd")

CHAT_ROLES = word_set("user assistant system developer tool function")
"""These label a turn, and name nobody."""

FIELD_NAMES = MAIL_HEADERS | word_set(
    """
    abstract act action address advice age agenda aim also alternative amount analysis answer api
    appendix approach arg argument aside assignee attendees attention attribute audience author
    background benefit beware body bonus book budget bug call caption case category cause caution
    caveat change chapter city class code color colour command comment company con conclusion
    constraint contact content context copyright correction cost country credit danger data day
    deadline debug decision default definition deprecated description detail diagnosis direction
    disclaimer disclosure discussion doi download due duration e-mail edit email error estimate
    evidence example exception exercise expected actual explanation fact fatal fax feature feedback
    fig figure file finally finding first fix fixme focus follow-up footnote format fyi goal
    headline help highlight hint history homepage hour how hypothesis id idea image impact
    important info information ingredient input install installation instruction introduction isbn
    issue item keyword label language lemma length lesson level licence license limitation link
    location log material meaning message method mission motivation n.b n.b. name nb news next note
    notice number objective observation option order outcome output overview owner p.s p.s. page
    parameter part participants password path phone photo place plan platform point pps prerequisite
    present absent price priority pro problem procedure project proof proposal ps purpose quantity
    question quote raise rating rationale reason recap recommendation ref reference related release
    remark remember reminder request requirement resolution response result return risk role rule
    scenario scene schedule scope score second section see setting setup severity size solution
    source spoiler status step success suggestion summary symptom syntax table tag takeaway target
    task tel term test text theme theorem third time tip title tl;dr tldr todo topic total
    traceback translation trace type update url usage username value venue verdict version warn
    warning website weight what when where who why workaround year yield
    monday tuesday wednesday thursday friday saturday sunday today tomorrow yesterday
    """
)
"""Words that label a line without naming a speaker. Plurals count too."""

LOG_LEVELS = word_set("critical debug error fatal info note notice trace warn warning")

SPEECH_VERBS = word_set(
    """
    acknowledge add admit advise affirm agree announce answer apologise apologize argue ask assent
    assert assure bark bawl beg begin bellow blurt boast breathe call caution chuckle claim coax
    command comment complain concede conclude confess confide confirm continue correct counter
    croak cry declare demand drawl echo ejaculate enquire entreat exclaim explain falter gasp
    giggle groan growl grumble grunt hiss howl implore inform inquire insist interject interpose
    interrupt joke lament laugh moan mumble murmur muse mutter note object observe offer order pant
    persist plead ponder pray proceed proclaim promise propose protest pursue query question quip
    quoth recall reflect rejoin remark remind remonstrate repeat reply report respond resume retort
    return roar say scold scream shout shriek sigh snap snarl sneer sob speak stammer state stutter
    suggest tease tell testify think thunder tweet urge venture vow wail warn whimper whine whisper
    wonder write yell
    """
)
IRREGULAR_SPEECH_VERBS = word_set("began said spoke thought told wrote")
SPEECH_VERB_FORMS = (
    IRREGULAR_SPEECH_VERBS
    | {verb.removesuffix("e") + "ed" for verb in SPEECH_VERBS}
    | word_set(
        "admitted begged cried quipped quoth replied snapped sobbed adds asks cries replies says"
    )
)
"""As they stand in a tag."""
CONTINUING_VERBS = word_set(
    "added adds concluded continued continues proceeded pursued resumed went"
)
REPLYING_VERBS = word_set(
    "agreed answered assented echoed interposed interrupted objected rejoined replied replies "
    "responded retorted returned"
)
ADDRESSING_VERBS = word_set(
    "advise answer ask assure beg implore inform remind tell told urge warn asked answered"
)
"""Verbs whose object is the listener."""

ANSWERS = word_set("yes no nay ay aye yeah nothing not certainly because well oh")
FORMS_OF_ADDRESS = word_set(
    "aunt auntie boy brother captain child colonel dad daddy doctor father girl grandma grandpa "
    "lad lady lass lord ma'am madam madame mademoiselle mama mamma master miss mister mom monsieur "
    "mother mum papa sir sister son uncle woman"
)
SPOKEN_TITLES = {
    "aunty": "aunt", "cap'n": "captain", "doc": "doctor", "gen'l": "general", "marse": "master",
    "mas'r": "master", "mester": "mr", "missis": "mrs", "mistah": "mr", "miz": "mrs",
}  # fmt: skip
ENDEARMENTS = word_set("my dear dearest good old poor little oh o hi hello hey")
DETERMINERS = word_set("a an the this that my his her our their your its one another")
ELISIONS = word_set("bout cause cos e ee em ere im n neath round t til till tis twas twere twill")
"""Words that an apostrophe, not a quotation mark, stands before."""
EXCLAMATIONS = word_set(
    "ah alas ay aye christ dieu god goodness gosh ha heaven heavens hush jove lord nay oh "
    "providence"
)
GREETINGS = word_set("and hello hey hi morning ok okay so sorry thanks")
ANYONE_NOUNS = word_set(
    """
    acquaintance boy chap child companion creature fellow former friend gentleman girl guest host
    hostess lad lady latter lover man newcomer other person speaker visitor woman youth
    """
)
"""Descriptions that a narrator uses in passing for someone who has a name."""
UTTERANCE_NOUNS = word_set(
    "answer comment cry exclamation observation question rejoinder remark reply response retort "
    "voice word words"
)
"""In "came the reply", nobody is named, but in "was Ann's reply" Ann is."""
