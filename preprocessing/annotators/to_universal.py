"""Convert spaCy's English dependencies (the ClearNLP scheme) to Universal Dependencies.

UD makes content words the heads, so prepositions, copulas and conjunctions have to move.
"""

from collections.abc import Sequence

from syntaxbert.preprocessing.annotators.arcs import BE, Arcs

RENAMED = {
    "ROOT": "root",
    "acomp": "xcomp",
    "agent": "obl:agent",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "advcl",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
    "": "dep",
}
PLACES = {"here", "there", "outside", "inside", "outdoors", "indoors", "away", "back", "home"}
REPORTING = {"say", "says", "said", "told", "asked", "added", "wrote", "think", "thought"}
FIXED = {
    ("because", "of"),
    ("instead", "of"),
    ("rather", "than"),
    ("such", "as"),
    ("due", "to"),
    ("according", "to"),
    ("prior", "to"),
    ("as", "well"),
    ("of", "course"),
}


def move_prepositions(arcs: Arcs) -> None:
    """Make a preposition's complement the head. Inner prepositions go first."""
    for word in reversed(arcs.top_down()):
        complements = arcs.children(word, "pobj", "pcomp")
        if not complements and arcs.labels[word] == "prep":
            complements = arcs.children(word, "prep")  # As in "out of the box".
        if not complements or arcs.is_nominal(word):
            continue
        if arcs.is_verb(word) and arcs.labels[word] != "prep":
            continue
        objects = [each for each in complements if arcs.labels[each] == "pobj"]
        complement = objects[0] if objects else complements[-1]
        is_clause = arcs.labels[complement] == "pcomp" and arcs.is_verb(complement)
        arcs.promote(complement, "mark" if is_clause else "case")
        if arcs.labels[complement] in ("prep", "dative", "advmod"):
            arcs.labels[complement] = "clause" if is_clause else "prep"


def name_modifiers(arcs: Arcs) -> None:
    """Choose the labels that depend on whether the head is a noun."""
    for word in arcs.having("prep", "clause", "npadvmod"):
        nominal = arcs.heads[word] >= 0 and arcs.is_nominal(arcs.heads[word])
        choices = {
            "prep": ("obl", "nmod"),
            "clause": ("advcl", "acl"),
            "npadvmod": ("obl:unmarked", "nmod:unmarked"),
        }
        arcs.labels[word] = choices[arcs.labels[word]][nominal]


def move_copulas(arcs: Arcs) -> None:
    """Make the predicate of "be" the head, except after existential "there"."""
    for word in arcs.top_down():
        if arcs.words[word] not in BE or not arcs.is_verb(word):
            continue
        if arcs.children(word, "expl"):
            for subject in arcs.children(word, "attr"):
                arcs.labels[subject] = "nsubj"
            continue
        places = [each for each in arcs.children(word, "obl", "advmod") if each > word]
        places.sort(key=lambda each: arcs.labels[each] != "obl" and arcs.words[each] not in PLACES)
        clauses = [each for each in arcs.children(word, "ccomp", "xcomp") if each > word]
        predicates = arcs.children(word, "acomp") or arcs.children(word, "attr")[::-1]
        if predicates := predicates or clauses or places:
            arcs.promote(predicates[0], "cop")


def move_conjuncts(arcs: Arcs) -> None:
    """Hang every conjunct from the first, and each conjunction from the conjunct after it."""
    for word in arcs.top_down():
        head = arcs.heads[word]
        if arcs.labels[word] == "conj" and arcs.labels[head] == "conj":
            arcs.attach(word, arcs.heads[head])
    for word in arcs.having("cc"):
        head = arcs.heads[word]
        first = arcs.heads[head] if arcs.labels[head] == "conj" else head
        later = [each for each in arcs.children(head, "conj") if each > word]
        later = later or [each for each in arcs.children(first, "conj") if each > word > head]
        if later:
            arcs.attach(word, later[0])


def move_clauses(arcs: Arcs) -> None:
    """Handle clauses set side by side, and the subject of a small clause or an infinitive."""
    for word in reversed(arcs.having("ccomp")):
        head = arcs.heads[word]
        if head < 0 or arcs.labels[word] != "ccomp":
            continue
        if word < head and arcs.words[head] not in REPORTING:
            arcs.attach(word, arcs.heads[head], arcs.labels[head])
            arcs.attach(head, word, "parataxis")
        elif word > head and not arcs.children(word, "mark", "cop", "auxpass"):
            auxiliaries = {arcs.words[each] for each in arcs.children(word, "aux")}
            finite = arcs.xpos[word] in ("VBD", "VBZ", "VBP", "MD") or auxiliaries - {"to"}
            subjects = arcs.children(word, "nsubj")
            if subjects and not finite:
                arcs.attach(subjects[0], head, "dobj")
                arcs.labels[word] = "xcomp"


def move_names(arcs: Arcs) -> None:
    """Head a fixed expression by its first word, and a currency amount by its symbol."""
    for word in range(len(arcs.words) - 1):
        if (arcs.words[word], arcs.words[word + 1]) not in FIXED:
            continue
        if arcs.heads[word] == word + 1:
            arcs.promote(word, "fixed")
        elif arcs.heads[word] == arcs.heads[word + 1] >= 0 and not arcs.below[word + 1]:
            arcs.attach(word + 1, word, "fixed")
    for word in arcs.having("compound", "quantmod"):
        head = arcs.heads[word]
        if arcs.xpos[word] == "$" and head >= 0 and arcs.xpos[head] == "CD":
            arcs.promote(word, "nummod")


def move_punctuation(arcs: Arcs) -> None:
    """Attach a comma or a dash to the clause, conjunct or apposition that it sets off."""
    marks = [word for word in arcs.having("punct") if arcs.heads[word] >= 0]
    inner = [word for word in marks if arcs.xpos[word] in (",", ":", "HYPH", "-LRB-", "-RRB-")]
    for word in marks:
        if arcs.xpos[word] == "." and not arcs.below[word] and word == len(arcs.words) - 1:
            arcs.attach(word, arcs.below[-1][0] if arcs.below[-1][0] != word else arcs.heads[word])
    for word in inner:
        if arcs.below[word] or not 0 < word < len(arcs.words) - 1:
            continue
        left, right = _ancestors(arcs, word - 1), _ancestors(arcs, word + 1)
        if word in left or word in right:
            continue
        before = [each for each in left if each not in right and arcs.labels[each] != "punct"]
        after = [each for each in right if each not in left and arcs.labels[each] != "punct"]
        opens = after and (arcs.heads[after[-1]] < word or arcs.xpos[word] == "-LRB-")
        choice = after if opens and arcs.xpos[word] != "-RRB-" else before
        if choice and arcs.heads[choice[-1]] >= 0:
            arcs.attach(word, choice[-1])


def _ancestors(arcs: Arcs, word: int) -> list[int]:
    path = [word]
    while arcs.heads[path[-1]] >= 0:
        path.append(arcs.heads[path[-1]])
    return path


def to_universal(
    words: Sequence[str], xpos: Sequence[str], heads: Sequence[int], labels: Sequence[str]
) -> tuple[list[int], list[str]]:
    """Convert one text's arcs, whose heads count from 0 with -1 for a root.

    Returns:
        Heads that count from 1 and have a single root, and their relations.
    """
    # The two schemes both have an nmod, and mean different things by it.
    arcs = Arcs(words, xpos, heads, ["compound" if each == "nmod" else each for each in labels])
    for rule in (move_prepositions, name_modifiers, move_copulas, move_clauses, move_conjuncts):
        rule(arcs)
    move_names(arcs)
    roots = sorted(arcs.below[-1], key=lambda root: xpos[root] in (".", ",", ":", "NFP"))
    for root in roots[1:]:
        arcs.attach(root, roots[0], "parataxis" if words[root][:1].isalnum() else "punct")
    move_punctuation(arcs)
    deprels = [RENAMED.get(label, label) for label in arcs.labels]
    for word in arcs.having("aux"):
        if xpos[word] == "TO":
            deprels[word] = "mark"
    deprels[roots[0]] = "root"
    return [head + 1 for head in arcs.heads], deprels
