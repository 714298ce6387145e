"""An "if" that sets no condition and a "not" that denies nothing, beside those that do."""

from collections.abc import Iterator

from syntaxbert.augmentation.contexts import subordinated
from syntaxbert.augmentation.deeds import deed_in
from syntaxbert.augmentation.edits import negated
from syntaxbert.augmentation.grammar import joined
from syntaxbert.augmentation.material import CONTRADICTED, ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, word
from syntaxbert.augmentation.wording import after_preposition, event, names, settings

_CONCEDING = "even if, even if, whether or not, whether or not, regardless of whether"
_CONDITIONAL = "if, if, only if, unless, as long as, provided that"


def even_if(material: Material) -> Iterator[Pair]:
    """ "Even if" asserts its main clause, which "if" does not. Neither asserts its own clause."""
    deed, condition = deed_in(material), event(material, "VBZ")
    main = deed.with_modal(material.pick("will, will, will, must, can"))
    if material.chance(0.3):
        main = negated(main)
    is_first = material.chance()
    conceded = subordinated(main, material.pick(_CONCEDING), condition, is_first)
    yield Pair(conceded, main, ENTAILED, "even if")
    if material.chance(0.25):
        yield Pair(conceded, condition, NOT_ENTAILED, "even if")
    else:
        whole = subordinated(main, material.pick(_CONDITIONAL), condition, first=False)
        if is_first:
            whole = subordinated(main, material.pick("if, unless, as long as"), condition, True)
        yield Pair(whole, main, NOT_ENTAILED, "even if")


def _not_but(material: Material, first: Phrase, second: Phrase, is_added: bool) -> Phrase:
    """Return "not only A but also B", or else "not A but B"."""
    opening = [word("not/RB", "advmod")]
    if is_added:
        opening.append(word(material.pick("only/RB, only/RB, just/RB"), "advmod"))
        second = second.prepend(word("also/RB", "advmod"))
    return joined(first.prepend(*opening), second, "but")


def not_only_subject(material: Material) -> Iterator[Pair]:
    """ "Not only A but also B" holds of A, and "not A but B" does not."""
    deed, (first, second) = deed_in(material), names(material, 2)
    added, replaced = (deed.by(_not_but(material, first, second, each)) for each in (True, False))
    kept = material.pick([first, second])
    yield Pair(added.past(), deed.by(kept).past(), ENTAILED, "not only")
    yield Pair(replaced.past(), deed.by(first).past(), CONTRADICTED, "not only")


def not_only_setting(material: Material) -> Iterator[Pair]:
    """The same holds of a time or a place."""
    deed, (preposition, nouns) = deed_in(material), settings(material, 2)
    first, second = (after_preposition(preposition, each) for each in nouns)
    added, replaced = (deed.plus(_not_but(material, first, second, e)) for e in (True, False))
    kept = material.pick([first, second])
    yield Pair(added.past(), deed.plus(kept).past(), ENTAILED, "not only")
    yield Pair(replaced.past(), deed.plus(first).past(), CONTRADICTED, "not only")


RULES = (even_if, even_if, even_if, not_only_subject, not_only_setting)
