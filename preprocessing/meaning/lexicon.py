"""The words that change what follows from a sentence.

The classes are the standard ones of formal semantics: generalised quantifiers, the licensers of
negative polarity items, and factive and implicative predicates. Open-class entries are lemmas.
"""

UP, DOWN, NEITHER = 1, -1, 0


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What a quantifier does to its own noun phrase, and to the rest of its clause.
_QUANTIFIERS = {
    (DOWN, UP): "every, each, all, everyone, everybody, everything, whoever, whatever, whichever",
    (DOWN, DOWN): "no, neither, none, nobody, no one, nothing, few, very few, at most, less than, "
    "fewer than, no more than, not more than, not many, not much, not a single, not one, "
    "hardly any, scarcely any, barely any, almost no, hardly anyone, hardly anybody, "
    "hardly anything",
    (UP, DOWN): "not every, not all, not everyone, not everybody, not everything",
    (NEITHER, UP): "most, both, half, almost all, nearly all, almost every, nearly every",
    (NEITHER, DOWN): "only",
    (NEITHER, NEITHER): "exactly, precisely, all but",
    (UP, UP): "some, several, many, a few, at least, more than, no less than, no fewer than, "
    "someone, somebody, something",
}
QUANTIFIERS = {
    tuple(phrase.split()): effects
    for effects, phrases in _QUANTIFIERS.items()
    for phrase in phrases.split(", ")
}
# Existential under a downward operator, and universal elsewhere.
FREE_CHOICE = _words("any anyone anybody anything")
PRONOUNS = _words("one none nobody nothing everyone everybody everything someone somebody")
PRONOUNS |= _words("something anyone anybody anything whoever whatever")
SINGLING_OUT = _words("first second third last next")
DEFINITE = _words("the this that these those")

NEGATIONS = _words("not n't never nowhere neither nor")
DOWNWARD_ADVERBS = NEGATIONS | _words("hardly scarcely barely rarely seldom")
DOWNWARD_PREPOSITIONS = _words("without except")
EXCLUDING = DOWNWARD_PREPOSITIONS | _words("instead")
# Their complement is downward.
DOWNWARD_PREDICATES = _words("""
    deny doubt dispute refuse decline fail neglect omit avoid refrain abstain prevent prohibit
    forbid ban bar preclude lack absence prohibition refusal failure unable unwilling reluctant
    impossible unlikely doubtful false untrue illegal
""")

# Subordinators whose own clause is downward, then all that leave both clauses unasserted.
DOWNWARD_CONDITIONALS = _words("if whenever wherever provided providing assuming supposing")
CONDITIONALS = DOWNWARD_CONDITIONALS | _words("unless")
# Their clause is taken for granted.
VERIDICAL_SUBORDINATORS = _words("because since although though while whereas after when as so")

# The complement holds even when the predicate is negated.
FACTIVES = _words("""
    know realize realise regret notice discover learn remember recall forget recognize recognise
    resent reveal admit understand acknowledge aware unaware glad sorry happy sad proud surprised
    surprise odd strange
""")
# The complement holds when the predicate does, and `NEGATIVE_IMPLICATIVES` deny theirs.
IMPLICATIVES = _words("""
    manage bother dare happen remember get begin start continue keep finish go force cause make
    help see watch hear show prove confirm demonstrate true clear obvious certain evident fact
    enjoy sit stand
""")
NEGATIVE_IMPLICATIVES = _words("""
    fail refuse decline neglect omit forget avoid refrain prevent pretend unable false untrue
    impossible
""")
MODALS = _words("may might could would should must can ca shall ought")
HEDGES = _words("""
    perhaps maybe possibly probably presumably apparently allegedly reportedly supposedly seemingly
    purportedly ostensibly conceivably arguably hopefully likely almost nearly
""")
# An adjective that need not leave its noun true: a fake gun is not a gun.
NON_SUBSECTIVE = _words("""
    fake false former alleged supposed possible potential apparent imaginary fictional artificial
    counterfeit pretend mock toy stuffed future likely virtual faux simulated inflatable
""")
