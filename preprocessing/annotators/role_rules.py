"""Roles from dependencies, by rule. An approximation: it knows no verb's own role set."""

from collections.abc import Sequence
from typing import Any

from syntaxbert.preprocessing.annotators.arcs import BE, Arcs
from syntaxbert.preprocessing.annotators.base import RoleLabeller
from syntaxbert.preprocessing.bio import Span, spans_to_tags
from syntaxbert.preprocessing.rows import Sentence

RULES_VERSION = 1  # Raise it when a rule changes: it keys the cache.

SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "csubj:pass")
RELATIVE = ("WDT", "WP")
# Dependents of a copula's predicate that belong to the clause, and not to the predicate's phrase.
CLAUSAL = {*SUBJECTS, "cop", "aux", "mark", "cc", "advcl", "parataxis", "discourse", "expl"}


def _table(**roles: str) -> dict[str, str]:
    return {word: f"ARGM-{role}" for role, words in roles.items() for word in words.split()}


ADVERBS = _table(
    NEG="not n't never nt",
    TMP="now then today yesterday tomorrow tonight always often soon already still again ever "
    "recently currently later sometimes usually once when ago yet finally",
    LOC="here there where outside inside outdoors indoors nearby everywhere",
    DIR="back away down up out forward around home",
    DIS="however so also well anyway please thus therefore instead",
    ADV="just only really probably even actually maybe perhaps definitely certainly apparently "
    "simply hopefully unfortunately",
    CAU="why",
    MNR="how together hard fast",
)
PREPOSITIONS = _table(
    TMP="after before during until since while when once till",
    LOC="in at on near under behind inside outside beside above below between",
    DIR="through toward towards across along down up around",
    CAU="because due",
    ADV="if unless although though despite without whereas",
    MNR="by",
)
TIME_NOUNS = {"time", "day", "week", "month", "year", "morning", "evening", "night", "hour"}
# Verbs whose subject undergoes the event, which PropBank numbers ARG1.
UNDERGOERS = set(
    "come comes came coming become becomes became seem seems seemed happen happens happened "
    "remain remains remained die dies died fall falls fell falling arrive arrives arrived sit sits "
    "sat sitting stand stands stood standing lie lies lying appear appears appeared".split()
)


class Frames:
    """The frames of one sentence."""

    def __init__(self, sentence: Sentence) -> None:
        heads = [head - 1 for head in sentence["heads"]]
        self.arcs = Arcs(sentence["words"], sentence["xpos"], heads, sentence["deprels"])
        self.extents = self.arcs.extents()

    def span(self, role: str, word: int, clause: int, skip: Sequence[int] = ()) -> Span:
        """Cover a word's subtree, less the `skip` dependents, the clause, and outer punctuation."""
        arcs = self.arcs
        first, last = self.extents[word]
        cut = [*skip, clause] if first <= clause <= last and clause != word else skip
        for other in cut:
            if other < word:
                first = max(first, self.extents[other][1] + 1)
            else:
                last = min(last, self.extents[other][0] - 1)
        first, last = min(first, word), max(last, word)
        while first < word and (arcs.labels[first] == "cc" or arcs.xpos[first] in (",", ":")):
            first += 1
        while last > word and arcs.xpos[last] in (",", ".", ":"):
            last -= 1
        return role, first, last + 1

    def subject(self, clause: int) -> int | None:
        """Find a clause's subject: its own, or one that it shares by control or coordination."""
        arcs = self.arcs
        while not (own := arcs.children(clause, *SUBJECTS)):
            head, label = arcs.heads[clause], arcs.labels[clause]
            if label == "acl":
                return head
            if label not in ("xcomp", "conj", "advcl") or head < 0:
                return None
            objects = arcs.children(head, "obj", "iobj")
            if label == "xcomp" and objects and not arcs.words[head].startswith("promis"):
                return objects[0]
            clause = head
        return own[0]

    def argument(self, role: str, word: int, clause: int) -> list[Span]:
        """Span an argument. A relative pronoun gets R-, and passes the role to its noun."""
        arcs = self.arcs
        owner = arcs.heads[word]
        if arcs.xpos[word] in RELATIVE and owner >= 0 and arcs.labels[owner] == "acl:relcl":
            return [self.span("R-" + role, word, clause), self.span(role, arcs.heads[owner], owner)]
        return [self.span(role, word, clause)]

    def modifier(self, word: int) -> str | None:
        """Return the role of an adverb, an oblique or an adverbial clause."""
        arcs, label = self.arcs, self.arcs.labels[word]
        markers = [arcs.words[each] for each in arcs.children(word, "case", "mark")]
        if label == "aux":
            return "ARGM-MOD" if arcs.xpos[word] == "MD" else None
        if label == "advmod":
            manner = arcs.words[word].endswith("ly")
            return ADVERBS.get(arcs.words[word], "ARGM-MNR" if manner else "ARGM-ADV")
        if label in ("discourse", "vocative"):
            return "ARGM-DIS"
        if label.startswith("obl"):
            if label != "obl" or arcs.words[word].removesuffix("s") in TIME_NOUNS:
                return "ARGM-TMP"
            return PREPOSITIONS.get(markers[0], "ARG2") if markers else "ARG2"
        if label == "advcl":
            markers += [arcs.words[each] for each in arcs.children(word, "advmod")]
            if markers[:1] == ["to"] or "order" in markers:
                return "ARGM-PRP"
            return next(
                (PREPOSITIONS[each] for each in markers if each in PREPOSITIONS), "ARGM-ADV"
            )
        return None

    def verb_spans(self, verb: int) -> list[Span]:
        """Assign a verb's numbered arguments."""
        arcs = self.arcs
        agents = arcs.children(verb, "obl:agent")
        helped = arcs.children(verb, "aux")
        if arcs.labels[verb] == "conj" and not arcs.children(verb, *SUBJECTS):
            helped = helped or arcs.children(arcs.heads[verb], "aux")
        passive = bool(agents or arcs.children(verb, "aux:pass", "nsubj:pass", "csubj:pass")) or (
            arcs.xpos[verb] == "VBN" and not helped and not arcs.children(verb, "nsubj", "obj")
        )
        if passive and not agents:
            obliques = arcs.children(verb, "obl")
            agents = [each for each in obliques if arcs.words[self.extents[each][0]] == "by"][:1]
        undergoes = passive or arcs.words[verb] in UNDERGOERS or arcs.words[verb] in BE
        objects = arcs.children(verb, "obj") + arcs.children(verb, "ccomp", "xcomp")
        spans = [self.span("ARG0", each, verb) for each in agents]
        if (subject := self.subject(verb)) is not None:
            spans += self.argument("ARG1" if undergoes else "ARG0", subject, verb)
        for role, each in zip(("ARG2",) if undergoes else ("ARG1", "ARG2"), objects, strict=False):
            spans += self.argument(role, each, verb)
        spans += [self.span("ARG2", each, verb) for each in arcs.children(verb, "iobj")]
        has_pronoun = any(arcs.xpos[each][0] == "W" for each in range(self.extents[verb][0], verb))
        if arcs.labels[verb] == "acl:relcl" and not has_pronoun and not objects:
            spans.append(self.span("ARG1", arcs.heads[verb], verb))
        return spans

    def copula_spans(self, copula: int, clause: int) -> list[Span]:
        """Make the subject ARG1 and the predicate ARG2."""
        arcs = self.arcs
        skip = [
            each
            for each in arcs.below[clause]
            if arcs.labels[each] in CLAUSAL
            or each < copula < clause
            or arcs.words[each] in ("not", "n't")
            or (arcs.labels[each] == "conj" and (arcs.is_verb(each) or arcs.children(each, "cop")))
        ]
        subject = self.subject(clause)
        spans = [] if subject is None else self.argument("ARG1", subject, clause)
        return [*spans, self.span("ARG2", clause, clause, skip)]

    def frame(self, predicate: int) -> dict[str, Any]:
        """Tag the sentence for one verb or copula."""
        arcs = self.arcs
        is_copula = arcs.labels[predicate] == "cop" and arcs.heads[predicate] >= 0
        clause = arcs.heads[predicate] if is_copula else predicate
        spans = [("V", predicate, predicate + 1)]
        spans += self.copula_spans(predicate, clause) if is_copula else self.verb_spans(clause)
        taken = spans_to_tags(spans, len(arcs.words))
        for word in arcs.below[clause]:
            if taken[word] == "O" and (role := self.modifier(word)):
                spans.append(self.span(role, word, clause))
        return {"predicate": predicate, "tags": spans_to_tags(spans, len(arcs.words))}

    def all(self) -> list[dict[str, Any]]:
        """Return a frame for each verb that is not an auxiliary or a bare modifier."""
        skipped = ("aux", "aux:pass", "amod", "case", "compound", "fixed")
        return [
            self.frame(word)
            for word, tag in enumerate(self.arcs.xpos)
            if tag.startswith("VB") and self.arcs.labels[word] not in skipped
        ]


class RuleLabeller(RoleLabeller):
    """Reads roles off the dependency tree. It needs no download."""

    needs = ("words", "xpos", "heads", "deprels")

    def identify(self) -> str:
        """Name the version of the rules."""
        return f"rules {RULES_VERSION}"

    def load(self) -> None:
        """There is no model."""

    def label(self, sentences: Sequence[Sentence]) -> list[list[dict[str, Any]]]:
        """Return each sentence's frames."""
        return [Frames(sentence).all() for sentence in sentences]

    def annotate(self, requests: Sequence[Sentence]) -> list[Sentence]:
        """Take sentences whole: rules have no length limit, and segments would break arcs."""
        return [{"frames": frames} for frames in self.label(requests)]
