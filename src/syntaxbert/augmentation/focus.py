""" "Only" dropped, added, moved and reworded, and "only if" beside "if"."""

from collections.abc import Iterator

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.deeds import Deed, deed_in
from syntaxbert.augmentation.edits import denied, negated, subordinated
from syntaxbert.augmentation.material import CONTRADICTED, ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import need, word
from syntaxbert.augmentation.wording import after_preposition, event, names, settings

_ONLY = word("only/RB", "advmod")


def only_subject(material: Material) -> Iterator[Pair]:
    """If only she did it, she did and he did not. That she did it leaves him open."""
    deed, (name, other) = deed_in(material), names(material, 2)
    plain, alone = deed.by(name).past(), deed.by(name.prepend(_ONLY)).past()
    if material.chance():
        yield Pair(alone, plain, ENTAILED, "dropped")
        yield Pair(plain, alone, NOT_ENTAILED, "dropped")
    else:
        yield Pair(alone, denied(material, deed.by(other).past()), ENTAILED, "others")
        yield Pair(alone, deed.by(other).past(), CONTRADICTED, "others")


def moved_only(material: Material) -> Iterator[Pair]:
    """ "Only" may move about its own phrase, but not to another."""
    deed, (preposition, (noun,)) = deed_in(material), settings(material, 1)
    need(deed.doer.tag != "PRP")
    setting = after_preposition(preposition, noun)
    on_setting = deed.plus(setting.prepend(_ONLY)).past()
    on_subject = deed.by(deed.doer.prepend(_ONLY)).plus(setting).past()
    reworded = material.pick(
        [
            deed.plus(setting.append(_ONLY)).past(),
            grammar.with_adverb(deed.plus(setting).past(), "only/RB"),
            deed.plus(setting).past(),
        ]
    )
    yield Pair(on_setting, reworded, ENTAILED, "moved")
    premise, hypothesis = material.generator.sample([on_setting, on_subject], 2)
    yield Pair(premise, hypothesis, NOT_ENTAILED, "moved")


def only_object(material: Material) -> Iterator[Pair]:
    """That she fed only the owl does not show that only she fed it."""
    deed = deed_in(material)
    target = deed.act.child("obj")
    need(target.children("det", "nmod:poss") and deed.doer.tag != "PRP")
    on_object = Deed(deed.doer, deed.act.swap(target, target.prepend(_ONLY))).past()
    on_subject = deed.by(deed.doer.prepend(_ONLY)).past()
    premise, hypothesis = material.generator.sample([on_object, on_subject], 2)
    yield Pair(premise, deed.past(), ENTAILED, "object")
    yield Pair(premise, hypothesis, NOT_ENTAILED, "object")


def only_if(material: Material) -> Iterator[Pair]:
    """ "Only if" is "not unless". It neither follows from "if" nor gives it."""
    main = deed_in(material).with_modal(material.pick("will, will, can"))
    condition = event(material, "VBZ")
    necessary = subordinated(main, "only if", condition, first=False)
    sufficient = subordinated(main, "if", condition, material.chance())
    reworded = material.pick(
        [
            subordinated(negated(main), "unless", condition, material.chance(0.3)),
            subordinated(negated(main), "if", negated(condition), material.chance()),
        ]
    )
    yield Pair(necessary, reworded, ENTAILED, "only if")
    premise, hypothesis = material.generator.sample([necessary, sufficient], 2)
    yield Pair(premise, hypothesis, NOT_ENTAILED, "only if")


RULES = (only_subject, moved_only, only_object, only_if)
