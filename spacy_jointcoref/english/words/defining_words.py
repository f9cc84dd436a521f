"""The words with which a text labels a thing, or says what it will call one."""

from .lists import word_set

LABEL_NOUNS = word_set(
    "account addendum amendment annex annexure apartment appendix application arm article "
    "attachment batch bay bed block booking box branch bug build building bus cabin case cell "
    "channel chapter chart claim class clause cluster cohort complaint compound container contract "
    "customer dataset defendant device diagram dock document door engine equation example exhibit "
    "experiment figure file flat flight floor form gate grade group hall hypothesis incident "
    "interview invoice issue item job lab lane lemma level line listing lot machine model module "
    "motion node note option order page panel paragraph parcel part participant patient phase "
    "plan plant platform plot policy port product project proposal protocol pump question quote "
    "rack reactor receipt release report request reservation resolution revision room round route "
    "row rule run sample scenario schedule seat section sector sensor server shipment site slide "
    "speaker sprint stage station step store strain study subject subsection suite table tank task "
    "team terminal test theorem ticket tier tower track train transaction trial type unit user "
    "valve variant vehicle vendor version volume ward warehouse witness zone"
)
"""Even in lower case, one of these and a number or a letter name one thing: "room 12"."""
SHORT_LABEL_NOUNS = {
    "art": "article", "ch": "chapter", "cl": "clause", "eq": "equation", "fig": "figure",
    "para": "paragraph", "sec": "section", "§": "section",
}  # fmt: skip
NUMBER_SIGNS = word_set("# no no. nr nr. number id ref ref. № .")
CALENDAR_WORDS = word_set(
    "january february march april may june july august september october november december jan feb "
    "mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday "
    "sunday today yesterday tomorrow spring summer autumn fall winter age"
)

LEGAL_FORMS = word_set(
    "inc incorporated ltd limited llc l.l.c llp l.l.p lp l.p plc corp co gmbh ag sa s.a sarl bv "
    "b.v nv n.v n.a pty pte oy ab"
)
"""Without a final full stop."""
FIRM_WORDS = word_set(
    "aerospace airlines airways analytics associates automotive bank biotech brands capital "
    "chemicals communications company construction consulting corporation electric electronics "
    "energy engineering enterprises entertainment financial foods freight group health healthcare "
    "holdings industries insurance international labs laboratories logistics manufacturing media "
    "mining motors networks partners pharma pharmaceuticals power properties resources retail "
    "robotics services shipping software solutions steel studios systems technologies technology "
    "telecom therapeutics ventures"
)
"""These end a firm's name, and are left off when it is named again."""
PARTY_ROLES = word_set(
    "administrator adviser advisor agency agent applicant architect artist assignee assignor "
    "author bank beneficiary borrower broker builder buyer carrier claimant client company "
    "consultant contractor controller corporation council creditor customer debtor defendant "
    "developer discloser distributor donor employee employer executive firm franchisee franchisor "
    "freelancer grantee grantor guarantor hirer holder host institution insured insurer investor "
    "issuer landlord lender lessee lessor licensee licensor manager manufacturer member mortgagee "
    "mortgagor operator owner partner party plaintiff principal processor producer provider "
    "publisher purchaser recipient renter reseller resident respondent seller shareholder sponsor "
    "subcontractor subscriber subtenant supplier tenant trustee university vendor"
)
PARTY_PRONOUNS = word_set("we us our you your")
HEREINAFTER = word_set("hereinafter hereafter herein henceforth")
BEFORE_A_TERM = HEREINAFTER | word_set(
    "a agreement also an as be below called collectively contract document each from here in "
    "individually is jointly known later named now on referred shall simply sometimes termed the "
    "this to together which , :"
)
"""What may stand between a bracket and the term that it defines."""
FOR_SEVERAL = word_set("collectively each individually jointly together")
PARTICULARS = word_set(
    "a an acting born company domiciled established formed having incorporated living located "
    "number of organised organized registered residing resident trading whose with"
)
"""After a party's name, these begin its particulars: "Acme Ltd, a company of 4 High Street"."""
NAMING_VERBS = word_set("called named dubbed nicknamed codenamed titled entitled branded")
NAMING_VERBS_WITH_AS = word_set("known trading branded marketed sold business to")
ALSO_KNOWN_AS = word_set("aka a.k.a a.k.a. dba d/b/a t/a")
NAMING_ADVERBS = word_set(
    "also better best commonly doing formerly informally locally now officially often once "
    "otherwise popularly previously referred simply sometimes then usually widely more"
)
NOT_ONE_THING = word_set("a an another any each either every neither no other such")
"""After these a term or a label stands for any of its kind: "an SLA", "either Party"."""
