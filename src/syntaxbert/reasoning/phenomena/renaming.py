"""An "or" that may only rename, as in "the puma, or cougar".

People read it as they like, so the base decides. It is the likelier beside names, figures and
commas.
"""

import re

from syntaxbert.reasoning.phenomenon import Phenomenon

LOOSE_OR = 'the pair turns on an "or" that may only rename'
LONGEST_WITH_OR = 15
_RENAMING = re.compile(r"[,(] ?or\b|\d or\b|\bor \d|\w \W?[A-Z]\S* or \W?[A-Z]")


def _obstacle(premise: str, hypothesis: str) -> str | None:
    first, second = (len(re.findall(r"\bor\b", text)) for text in (premise, hypothesis))
    longer = hypothesis if second > first else premise
    if first == second or re.match(r"(?i)either\b", longer):
        return None
    is_loose = _RENAMING.search(longer) or len(longer.split()) > LONGEST_WITH_OR
    return LOOSE_OR if is_loose else None


PHENOMENON = Phenomenon(obstacle=_obstacle, obstacles=(LOOSE_OR,))
