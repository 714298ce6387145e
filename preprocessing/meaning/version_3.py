"""What `meaning_version` 3 changes in the marks. Everything else is as in version 2."""

from syntaxbert.preprocessing.meaning.lexicon import UP
from syntaxbert.preprocessing.meaning.version_2 import TolerantPolarity


class CarefulPolarity(TolerantPolarity):
    """Knows that "a bar of soap" forbids nothing."""

    def _complement_effect(self, head: int, word: int) -> int:
        if self.parse.lemmas[head] == "bar" and self.parse.is_nominal(head):
            return UP
        return super()._complement_effect(head, word)
