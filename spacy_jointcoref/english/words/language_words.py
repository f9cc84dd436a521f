"""Frequent words that show which language a sentence is in."""

ENGLISH_WORDS = frozenset(
    """
    the and that this with from have has had were been being are not n't but they them their there
    these those she his him its you your our who which what when where why how would could should
    can does did said says about after before into than then very just because if it at by to of
    my out up some any all more
    """.split()
)
"""Without "he", "her", "was", "in", "is" and the like, which other languages have too."""

FOREIGN_WORDS = frozenset(
    """
    el la los las un una unos unas y de del en con por para que es su sus se lo le les yo tu ella
    ellos nosotros pero como muy este esta eso hoy ayer hemos fue ya mi nada todo mucho aqui
    o os um uma da das dos nas ao em com eu ele ela eles foi mas seu sua muito
    je il elle nous vous ils elles une des du au aux et est sont dans pour avec sur pas ne qui ce
    cette mais ses mon ont sa
    der die dem den ein eine einen einem einer und ist sind nicht mit von zu auf ich er sie wir ihr
    ihm ihn sich auch aber nach bei aus im dass wird habe haben sein seine
    gli di della delle che non per sono io lui lei anche nel alla questo ho
    het een van ik hij zij wij niet voor zijn ook maar naar heeft dat op te
    och og jag jeg han hun hon det att som inte ikke er av af til med har ett
    nie jest ze od jak ale bir ve bu ile icin dan yang itu ini tidak dengan saya dia untuk
    ja ei se että ang ng mga
    """.split()
)
"""Of Spanish, Portuguese, French, German, Italian, Dutch, the Nordic languages and a few more."""
