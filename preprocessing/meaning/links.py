"""Who does what to whom: dependencies restated so that paraphrases share their links.

A passive gets the roles of its active. Each conjunct gets the role of the first, and a noun gets
its role in its relative clause. Words that only carry grammar get no link.
"""

from typing import NamedTuple

from syntaxbert.preprocessing.meaning.parse import Parse

_ROLES = {
    **{"obj": "object", "iobj": "oblique"},
    **{"obl": "oblique", "nmod": "oblique", "appos": "modifier", "acl": "relative"},
    **{"amod": "modifier", "compound": "modifier", "flat": "modifier", "nummod": "quantity"},
    **{"det": "quantity", "advmod": "adverb", "case": "marker", "mark": "marker"},
    **{"ccomp": "complement", "xcomp": "complement", "advcl": "adjunct"},
}
_SILENT = ("root", "punct", "aux", "cop", "cc", "conj", "expl", "parataxis", "fixed")
_AMOUNTS = ("none", "half", "group", "couple", "pair", "lot", "number", "crowd", "bunch")
_RELATIVES = ("who", "whom", "which", "that")


class Link(NamedTuple):
    """`word` plays `role` for `governor`. Both count from 0."""

    word: int
    governor: int
    role: str


def is_passive(parse: Parse, verb: int) -> bool:
    """Whether the verb is passive, with an auxiliary or as in "a song sung by her"."""
    if parse.children(verb, "aux:pass", "nsubj:pass"):
        return True
    if parse.xpos[verb] != "VBN" or parse.children(verb, "aux", "nsubj"):
        return False
    head = parse.heads[verb]
    return parse.base[verb] != "conj" or bool(head >= 0 and parse.children(head, "aux:pass"))


def _is_agent(parse: Parse, word: int) -> bool:
    if parse.base[word] != "obl" or "by" not in parse.spelled(word, "case"):
        return False
    return parse.labels[word] == "obl:agent" or is_passive(parse, parse.heads[word])


def _subject_role(parse: Parse, verb: int) -> str:
    return "object" if is_passive(parse, verb) else "subject"


def _role(parse: Parse, word: int) -> str | None:
    """Return the role of a word for its head, or None if it only carries grammar."""
    base, head = parse.base[word], parse.heads[word]
    if head < 0 or base in _SILENT or parse.words[word] in ("a", "an", "the", "'s"):
        return None
    if base == "mark" and parse.words[word] in ("that", "to"):
        return None
    if base == "case" and parse.heads[head] >= 0 and _is_agent(parse, head):
        return None
    if base in ("nsubj", "csubj"):
        return None if parse.children(head, "expl") else _subject_role(parse, head)
    if parse.labels[word] == "nmod:poss":
        return "owner"
    return "subject" if _is_agent(parse, word) else _ROLES.get(base, "other")


def _sharing_its_role(parse: Parse, word: int) -> list[int]:
    """Return the word, its conjuncts, and the dogs of "some of the dogs" or "a group of dogs"."""
    if parse.has_subject(word) and parse.base[word] in ("root", "parataxis"):
        return [word]
    is_amount = not parse.xpos[word].startswith("NN") or parse.lemmas[word] in _AMOUNTS
    wholes = (each for each in parse.children(word, "nmod") if "of" in parse.introducers(each))
    return [word, *parse.children(word, "conj"), *(wholes if is_amount else ())]


def _understood_subjects(parse: Parse) -> list[Link]:
    """Link nouns to the predicates whose subject or gap they fill from outside."""
    links = []
    subjects = [parse.children(w, "nsubj", "nsubj:pass") for w in range(len(parse.words))]
    for word in parse.top_down():
        head, base = parse.heads[word], parse.base[word]
        if head < 0:
            continue
        if base == "acl" and not parse.introducers(word):
            own = [each for each in subjects[word] if parse.words[each] not in _RELATIVES]
            objects = parse.spelled(word, "obj") - set(_RELATIVES)
            if not own:
                subjects[word] = [head]
                links.append(Link(head, word, _subject_role(parse, word)))
            elif not objects and parse.is_verb(word):
                links.append(Link(head, word, "object"))
        elif base in ("conj", "xcomp", "advcl") and not subjects[word]:
            objects_above = parse.children(head, "obj") if base == "xcomp" else []
            is_predicate = parse.is_verb(word) or not parse.is_nominal(word) or base == "xcomp"
            if is_predicate or parse.children(word, "cop") or parse.children(head, "cop"):
                subjects[word] = objects_above or subjects[head]
                links += [Link(each, word, _subject_role(parse, word)) for each in subjects[word]]
    return links


def find_links(parse: Parse) -> list[Link]:
    """Return the sentence's links, without repeats."""
    links = _understood_subjects(parse)
    for word, head in enumerate(parse.heads):
        role = _role(parse, word)
        is_gap = role and parse.words[word] in _RELATIVES and parse.base[head] == "acl"
        if not role or is_gap:
            continue
        if role == "subject" and parse.children(head, "cop") and not parse.is_verb(head):
            # "The dog is big" has the link of "the big dog".
            links.append(
                Link(head, word, "oblique" if parse.children(head, "case") else "modifier")
            )
        else:
            links.append(Link(word, head, role))
        if role == "object" and parse.base[head] == "conj" and head == parse.heads[head] + 2:
            links.append(Link(word, parse.heads[head], role))  # As in "washed and dried it".
        if role == "marker":
            bare = (w for w in parse.children(head, "conj") if not parse.introducers(w))
            links += [Link(word, each, role) for each in bare]
    shared = (
        Link(each, link.governor, link.role)
        for link in links
        for each in _sharing_its_role(parse, link.word)
        if each == link.word or each != link.governor
    )
    return list(dict.fromkeys(shared))
