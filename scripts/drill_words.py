"""The words that fill the drills' templates."""


def _list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


MASCULINE_NAMES = _list(
    "Adam, Brian, Carl, Dennis, Edward, Frank, Gordon, Hugh, Ivan, Joseph, Keith, Louis, Matthew, "
    "Neil, Oscar, Philip, Ralph, Simon, Trevor, Vincent, William, Ahmed, Diego, Hiroshi, Ravi, Kofi"
)
FEMININE_NAMES = _list(
    "Amy, Barbara, Claire, Diana, Eleanor, Fiona, Gloria, Hannah, Isabel, Joanna, Kate, Louise, "
    "Monica, Natalie, Patricia, Rachel, Stella, Teresa, Wendy, Fatima, Ingrid, Keiko, Lucia, Hope"
)
NEUTRAL_NAMES = _list("Sam, Robin, Jordan, Taylor, Morgan, Casey, Jamie, Riley, Kim, Charlie")
SURNAMES = _list(
    "Adams, Bennett, Carter, Dunn, Evans, Foster, Green, Hughes, Ito, Jensen, Kaur, Mendez, Nolan, "
    "Osei, Patel, Quinn, Romano, Stone, Turner, Vega, Webb, Young, Chen, Haddad, Kowalski, Fox"
)
JOBS = _list(
    "teacher, pilot, doctor, dentist, librarian, driver, baker, lawyer, farmer, manager, cook, "
    "electrician, assistant, architect, judge, cashier, guard, scientist, dancer, coach, editor, "
    "painter, officer, therapist, tailor, director, pharmacist, builder, gardener, translator"
)
ROLES = _list("user, patient, visitor, tenant, passenger, employee, caller, reader, guest, client")
MASCULINE_KIN = _list("brother, father, uncle, son, husband, nephew, grandfather, boyfriend")
FEMININE_KIN = _list("sister, mother, aunt, daughter, wife, niece, grandmother, girlfriend")
GROUPS = _list(
    "teachers, players, neighbours, soldiers, visitors, researchers, owners, sailors, twins, "
    "inspectors, volunteers, nurses, parents, kids, residents, singers"
)
THINGS = _list(
    "letter, table, camera, painting, boat, clock, phone, piano, ladder, machine, contract, lamp, "
    "parcel, bicycle, sofa, printer, map, house, van, manuscript, tent, computer, fence, jacket"
)
PLURAL_THINGS = _list("boxes, chairs, shoes, files, tools, photos, plates, coins, drawings, cables")
FIRMS = _list(
    "Nokia, Airbus, Samsung, Unilever, Shell, Intel, Volvo, Sony, Pfizer, Ikea, Oracle, Honda, "
    "Google, Amazon, Netflix, Bosch, Nike, Apple, Philips, Ryanair, Northwind Ltd, Globex Inc."
)
CITIES = _list("Madrid, Dublin, Osaka, Nairobi, Denver, Vienna, Lima, Glasgow, Naples, Seattle")
COUNTRIES = _list("Chile, Norway, Ghana, Canada, Vietnam, Poland, Egypt, Brazil, Greece, Nepal")

DID = _list(
    "smiled, waited outside, left early, sat down, laughed, moved abroad, arrived at noon, "
    "worked all night, caught a train, stayed at home, took a break, ordered lunch, fell asleep, "
    "won a medal, started a business, wrote a complaint, studied law, looked worried, came back"
)
DOES = _list(
    "lives near the coast, works in a laboratory, sells furniture, writes about food, runs a "
    "school, plays chess, owns a garage, speaks four languages, studies insects, trains horses"
)
DID_TO_PERSON = _list(
    "thanked, phoned, helped, visited, warned, interviewed, greeted, paid, followed, praised, met"
)
DID_TO_THING = _list(
    "bought, sold, moved, cleaned, examined, borrowed, painted, dropped, repaired, found, ordered"
)
DID_TO_SELF = _list("introduced, defended, cut, taught, blamed, described, injured, surprised")
THINKS = _list("said, thought, knew, heard, believes, noticed, claimed, says, realised, hoped")
SAID = _list("said, replied, whispered, added, shouted, answered")
STATE = _list("heavy, broken, expensive, new, dirty, too small, damaged, beautiful, cheap, useless")
FEELING = _list("hungry, angry, late, ill, happy, nervous, busy, sorry, young, cold, ready")
OWNED = _list("bag, notes, job, seat, password, lunch, address, plans, wallet, name, ticket, desk")
WHEN = _list("on Tuesday, last month, yesterday, in 2011, this morning, after dinner, in April")
BEFORE = _list("Before, After, When, Although, Because, While, As soon as, Once, Since")
FIRM_DID = _list(
    "cut 300 jobs, reported a loss, opened a plant, announced a merger, raised prices, hired more "
    "staff, launched a product, won a contract, denied the claim, expects higher sales"
)
FIRM_NOUNS = _list("company, company, firm, group, manufacturer")
PLACE_DID = _list("attracts many visitors, has grown quickly, was hit by floods, hosts a festival")
# Here "it" names nothing.
EMPTY_IT = _list(
    "It was hot that day, It is freezing outside, It was nearly midnight, It was already dark, "
    "It was getting late, It is half past two, It was Friday, It was a sunny morning, It was too "
    "late to go back, It is difficult to park in town, It is best to book ahead, It would be wise "
    "to wait, It took three days to get an answer, It costs a lot to live here, It is a pity that "
    "nobody came, It looks like rain, It was time to leave, It is easy to make a mistake, It was "
    "nice to see everyone, It does not matter who pays, It is worth asking for help, It was warm "
    "in the kitchen, It is a mistake to hurry, It is surprising that prices fell, It was winter, "
    "It is growing cold, It takes courage to complain, It will be light soon, It takes ages to dry"
)
REQUESTS = _list(
    "could {you} open the gate, will {you} join us, have {you} seen the news, what do {you} "
    "think, are {you} coming, did {you} get the message, is this {your} pen, how are {you}"
)
ADDRESSES = _list("Mum, Mom, Father, Doctor, Grandma, Professor")
# What a speaker says, in the first and second person.
LINES = _list(
    "{I} know the way, {I} am not sure, {I} have lost {my} place, {I} can wait, {I} saw {you} "
    "there, {I} will call {you}, {I} do not believe {you}, {I} am going home, {I} need {your} "
    "help, {I} think so too, {I} did not, {I} owe {you} an answer"
)
SYLLABLES = _list(
    "a, ba, che, dzi, e, fu, gwa, ha, i, ji, kha, lu, mbe, ndo, o, pra, qui, ro, shi, tsu, u, vya, "
    "wa, xo, ye, zu, nga, tha, kwe, rin, dar, mel, son, bek, tul, nam"
)
