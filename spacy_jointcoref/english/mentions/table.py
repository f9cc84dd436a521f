"""The mention table: one row a mention, over a batch of Docs."""

from functools import cached_property

from ...text.tokens import Tokens
from ..names.finder import Cast
from ..speech.finder import Speech
from .agreement import Agreement, Stated
from .columns import MentionColumns
from .finder import Finder
from .names import Names
from .parties import Parties
from .phrases import Phrases
from .syntax import Syntax
from .wording import Wording


class Mentions(MentionColumns):
    """The mentions of a batch of Docs, in text order. Each column has one value a mention.

    `start`, `end` and `head` number the batch's tokens, without white space. `sentence` and `doc`
    are numbers in the batch too, and `spans` has each `Span`. The rest is computed on first use.
    """

    def __init__(
        self,
        tokens: Tokens,
        phrases: Phrases,
        speech: Speech,
        cast: Cast,
        finder: Finder,
        stated: Stated | None,
    ) -> None:
        super().__init__(tokens, phrases, speech, finder.lexicon)
        self._cast, self._stated, self._follows_cast = cast, stated, finder.follows_cast

    @cached_property
    def syntax(self) -> Syntax:
        return Syntax(self)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self)

    @cached_property
    def names(self) -> Names:
        return Names(self, self.wording, self._cast)

    @cached_property
    def agreement(self) -> Agreement:
        return Agreement(self, self.names, self.wording.lemma, self._stated, self._follows_cast)

    @cached_property
    def parties(self) -> Parties:
        return Parties(self, self._cast)
