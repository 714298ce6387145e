"""The two phenomena that compute an answer, and the generators of their pairs."""

import random

import pytest

from syntaxbert.augmentation.material import Material
from syntaxbert.augmentation.ordinary import statements
from syntaxbert.augmentation.phrases import write_sentence
from syntaxbert.augmentation.transforms import PHENOMENA
from syntaxbert.preprocessing.annotators.registry import get_parser
from syntaxbert.reasoning.phenomena import comparatives, quantities
from syntaxbert.reasoning.reading import Reading
from tests.meaning.test_near_misses import FED

PAIRS = {
    "entailment": """
        Inflation was 2.3 percent in March. > Inflation was more than 2 percent in March.
        Sixty percent of the members voted yes. > Most of the members voted yes.
        The firm lost $1.5 billion last year. > Last year the firm lost over a billion dollars.
        The police arrested 14 people. > More than ten people were arrested by the police.
        She was born on 4 May 1987. > She was born in the 1980s.
        The workshop runs from 9:30 to 11:00. > The workshop lasts 90 minutes.
        The office is open from 9 am to 5 pm. > The office is open at noon.
        We cut the price from $80 to $60. > We cut the price by 25%.
        Adults pay $12 and children pay $6. > Children pay $6.
        Files larger than 10 MB are rejected. > Files larger than 20 MB are rejected.
        Nobody waited more than 10 minutes. > Nobody waited more than an hour.
        The lift can carry up to 8 people. > The lift can carry 6 people.
        Gold is heavier than silver. > Silver weighs less than gold.
        Mia's bag is heavier than Leo's. > Leo's bag is lighter than Mia's.
        Anna is older than Ben, who is older than Carl. > Carl is younger than Anna.
        More women than men applied. > Fewer men than women applied.
        It is warmer today than yesterday. > It was colder yesterday than today.
        The flat is twice as big as the studio. > The studio is half as big as the flat.
        Lena is as old as Omar. > Omar is as old as Lena.
        The sequel is not as good as the original. > The original is better than the sequel.
        Tom is 3 years older than Sue. Sue is 20 years old. > Tom is 23 years old.
        Tom was born in 1990 and Ann was born in 1985. > Ann is older than Tom.
        Tom has five apples and Ann has three. > Ann has fewer apples than Tom.
    """,
    "contradiction": """
        The temperature fell to -5 degrees. > The temperature fell to 5 degrees.
        The coffee costs $5. > The coffee costs €5.
        The train leaves at 14:30. > The train leaves at 4:30 pm.
        The fare rose from $20 to $26. > The fare rose by $26.
        The crash killed 3 people and injured 12. > The crash killed 12 people.
        Take 2 tablets every 8 hours. > Take 8 tablets every 2 hours.
        The anvil weighs 9 kg. > The anvil does not weigh more than 4 kg.
        I like tea more than coffee. > I like coffee more than tea.
        Kim is faster than Lee but slower than Joe. > Lee is faster than Joe.
    """,
    "neutral": """
        At least 12 geese landed. > At least 30 geese landed.
        Mira is older than Tom. Carl is older than Tom. > Mira is older than Carl.
        Tom is older than Mira. > Tom is old.
    """,
    "non-entailment": """
        Guests over 65 get a discount. > Guests over 60 get a discount.
        The team won in 1998 and 2018. > The team won in 2008.
    """,
    None: """
        Sara has 31 red balloons and 15 green balloons. > Sara has 46 balloons.
        Dan has 32 marbles and Mike takes 23 marbles from him. > Dan has 9 marbles.
        She denied taking $500. > She took more than $100.
        Mira has read the last six chapters. > Mira has read the last two chapters.
        The temperature fell below 5 degrees. > The temperature fell 3 degrees.
        No more than 6 people may sit here. > No more than 4 people may sit here.
        Plan B costs $5. > Plan A costs more than $3.
        Sam wants to be richer than Bill. > Bill is poorer than Sam.
        Everyone is older than someone. > Someone is younger than everyone.
        Is Mira older than Tom? > Tom is younger than Mira.
        The rope is longer than the pole. > The pole is taller than the rope.
        The elephant is small and the mouse is big. > The mouse is bigger than the elephant.
        The lake is as cold as ice. > The lake is cold.
        Mira is not older than Tom. > Tom is older than Mira.
    """,
}


@pytest.fixture(scope="module")
def prove():
    parser = get_parser("spacy", None, 2)

    def call(*texts):
        sentences = parser.run([parser.request({"text": text}) for text in texts])
        readings = [
            Reading({**sentence, "text": text})
            for sentence, text in zip(sentences, texts, strict=True)
        ]
        phenomena = (comparatives.PHENOMENON, quantities.PHENOMENON)
        proofs = (each.prove(*readings) for each in phenomena if each.applies(*texts))
        return next(filter(None, proofs), None)

    return call


@pytest.mark.parametrize("label", PAIRS)
def test_the_label_is_a_readers(prove, label):
    pairs = map(str.strip, PAIRS[label].strip().splitlines())
    proofs = {pair: prove(*pair.split(" > ")) for pair in pairs}
    assert {pair: each for pair, each in proofs.items() if (each and each.label) != label} == {}


@pytest.mark.parametrize(
    ("premise", "hypothesis", "reason"),
    [
        ("It weighs 2 kg.", "It weighs over 500 g.", "2 kg is 2,000 g, which is over 500 g"),
        ("It rose from $10 to $15.", "It rose by 50%.", "from $10 to $15 is 50%"),
        (
            "Tea is cheaper than wine.",
            "Wine is dearer than tea.",
            "'Tea is cheaper than wine' means 'Wine is dearer than tea', "
            "since 'cheap' is the opposite of 'dear'",
        ),
    ],
)
def test_a_reason_names_the_words_and_the_rule(prove, premise, hypothesis, reason):
    assert prove(premise, hypothesis).reason == reason


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("A man feeds a dog.", "A man feeds an animal."),
        ("Two men feed a dog.", "Two men feed a dog in 2020 or sleep."),
        ("Two tall men feed a dog.", "Two men feed a dog."),
        ("Mira is taller than Tom.", "Mira plays basketball."),
    ],
)
def test_other_pairs_are_not_parsed(premise, hypothesis):
    assert not quantities.applies(premise, hypothesis)
    assert not comparatives.applies(premise, hypothesis)


@pytest.mark.parametrize("name", ["quantities", "comparatives"])
def test_generated_labels_agree_with_the_proofs(prove, name):
    for seed, rule in enumerate(PHENOMENA[name] * 3):
        pairs = list(rule(Material(next(statements(FED)), None, random.Random(seed))))
        assert [pair.label == "entailment" for pair in pairs] == [True, False]
        for pair in pairs:
            texts = [write_sentence(side, True)["text"] for side in pair[:2]]
            proof = prove(*texts)
            assert proof and (proof.label == "entailment") == (pair.label == "entailment"), texts
