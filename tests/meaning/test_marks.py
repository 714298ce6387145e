from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from syntaxbert.modeling_syntaxbert.vocabularies import LINK_ROLES, POLARITIES, STANCES, WORD_KINDS
from syntaxbert.preprocessing.annotators.registry import get_parser
from syntaxbert.preprocessing.meaning.marks import mark_sentence
from tests.helpers import parsed, random_heads

ARROWS = {"upward": "+", "downward": "-", "neither": "="}


def marks(sentence):
    return mark_sentence(
        *(sentence[name] for name in ("words", "xpos", "heads", "deprels")), version=1
    )


@pytest.fixture(scope="module")
def parse():
    parser = get_parser("spacy", None, 1)
    return lambda text: parser.parse([text])[0][0]


def marked(parse, text):
    """Parse "Every dog[-] ran[+]", and return the marks and the expected values by word index."""
    words, _, expected = zip(
        *(word.rstrip("]").partition("[") for word in text.split()), strict=True
    )
    return marks(parse(list(words))), {n: each for n, each in enumerate(expected) if each}


@pytest.mark.parametrize(
    "text",
    [
        "Every young[-] dog[-] chased[+] a cat[+] .",
        "No student[-] who did not study[+] passed[-] an exam[-] .",
        "At most three old sailors[-] sang[-] .",
        "At least three old sailors[+] sang[+] .",
        "Not every farmer[+] owns[-] a tractor[-] .",
        "Few of the guests[-] ate[-] any soup[-] .",
        "A few guests[+] ate[+] soup[+] .",
        "There is no man[-] playing[-] a guitar[-] .",
        "He left[+] without a warm[-] coat[-] .",
        "If it rains[-] heavily[-] , a match[+] will not start[-] .",
        "She doubts[+] that a boy[-] stole[-] a bike[-] .",
        "She did not refuse[-] to eat[+] apples[+] .",
        "Exactly two birds[=] sang[=] .",
        "Most birds[=] fly[+] .",
        "He was too tired[+] to cook[-] dinner[-] .",
        "Anyone who owns[-] a boat[-] can join[+] .",
        "A cook[+] did not sing[-] and a waiter[+] danced[+] .",
        "Both the cook[+] and the maid[+] smoked[+] .",
        "Tom[+] ate[-] nothing .",
    ],
)
def test_polarity(parse, text):
    found, expected = marked(parse, text)
    assert {word: ARROWS[found.polarities[word]] for word in expected} == expected


@pytest.mark.parametrize(
    "text",
    [
        "She knows[asserted] that it rained[asserted] .",
        "She does not know[denied] that it rained[asserted] .",
        "She thinks[asserted] that it rained[open] .",
        "If it rained[open] , we left[open] .",
        "Because it rained[asserted] , we did not leave[denied] .",
        "He managed to open[asserted] it but failed to close[denied] it .",
        "He did not fail to close[asserted] it .",
        "The cook sang[alternative] or the waiter danced[alternative] .",
        "Perhaps the cook sang[open] .",
        "The cook might sing[open] .",
    ],
)
def test_stance(parse, text):
    found, expected = marked(parse, text)
    assert {word: found.stances[word] for word in expected} == expected


@pytest.mark.parametrize(
    "text",
    [
        "The farmer bought the horse.",
        "The horse was bought by the farmer.",
        "The horse that the farmer bought kicked a fence.",
        "The farmer who bought the horse smiled.",
        "The horse bought by the farmer kicked a fence.",
        "The maid and the farmer bought a cart and the horse.",
        "The farmer sold a cart and bought the horse.",
    ],
)
def test_paraphrases_share_their_links(parse, text):
    sentence = parse(text)
    words = sentence["words"]
    links = {(words[a], words[b], role) for a, b, role in marks(sentence).links}
    assert {("farmer", "bought", "subject"), ("horse", "bought", "object")} <= links
    assert not {("horse", "bought", "subject"), ("farmer", "bought", "object")} & links


MEANINGS = {
    "every": lambda noun, verb: noun <= verb,
    "some": lambda noun, verb: bool(noun & verb),
    "no": lambda noun, verb: not noun & verb,
    "most": lambda noun, verb: 2 * len(noun & verb) > len(noun),
}


@pytest.mark.parametrize(("first", "negated", "second"), list(product(MEANINGS, (0, 1), MEANINGS)))
def test_polarity_agrees_with_truth_in_every_small_world(first, negated, second):
    """Enlarge the dogs, or the cats, in "Q dog did (not) chase Q cat", and see what holds."""
    adverb = "not/RB/5/advmod" if negated else "really/RB/5/advmod"
    sentence = parsed(
        f"{first}/DT/2/det dog/NN/5/nsubj did/VBD/5/aux {adverb} chase/VB/0/root "
        f"{second}/DT/7/det cat/NN/5/obj"
    )
    sets = [set(), {0}, {1}, {0, 1}]

    def is_true(dogs, cats, chased):
        chasers = {dog for dog in (0, 1) if MEANINGS[second](cats, chased[dog]) != negated}
        return MEANINGS[first](dogs, chasers)

    for word, order in ((1, 1), (6, -1)):
        changes = {
            is_true(*[large, other][::order], chased) - is_true(*[small, other][::order], chased)
            for small, large, other, *chased in product(sets, repeat=5)
            if small < large
        }
        expected = "neither" if {1, -1} <= changes else "upward" if 1 in changes else "downward"
        assert marks(sentence).polarities[word] == expected


@given(data=st.data(), length=st.integers(1, 9))
def test_any_tree_gets_one_known_mark_per_word(data, length):
    def some(text):
        return data.draw(st.lists(st.sampled_from(text.split()), min_size=length, max_size=length))

    found = mark_sentence(
        some("no every at most not if or by that any doubt know without case in dog of all only"),
        some("NN VBN VBZ DT IN JJS WRB RB"),
        data.draw(random_heads(length)),
        some("nsubj obj det conj cc acl:relcl ccomp xcomp advcl mark case obl cop aux:pass nmod"),
        version=1,
    )
    for names, known in zip(found, (POLARITIES, STANCES, WORD_KINDS), strict=False):
        assert len(names) == length and set(names) <= set(known)
    assert all(max(a, b) < length and min(a, b) >= 0 and r in LINK_ROLES for a, b, r in found.links)
