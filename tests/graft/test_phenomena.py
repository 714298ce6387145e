"""The rules, on real parses and without a head."""

import unicodedata
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import syntaxbert
from syntaxbert.inference.inputs import as_records
from syntaxbert.preprocessing.annotators.spelling import is_english, tidy
from syntaxbert.reasoning.phenomena import asides, choices, obstacles, reports, symmetry
from syntaxbert.reasoning.phenomena.spelling import is_typo
from tests.graft.conftest import stock

YES, OPEN, NO, NOT = "entailment", "neutral", "contradiction", "non-entailment"


@cache
def processor():
    return syntaxbert.graft(*stock()).processor


def examine(premise, hypothesis):
    (record,) = processor().annotation(as_records([(premise, hypothesis)]))
    return processor().featurizer.examine(record.row)


def table(text):
    rows = [line.split(" | ") for line in text.strip().splitlines()]
    return [[cell.strip() for cell in row] for row in rows]


PROVED = table(f"""
    However, the pump did not start. | The pump did not start. | {YES} | 'However'
    We did not see Ada, our pilot. | We did not see Ada. | {YES} | 'our pilot'
    He cannot swim at all. | He cannot swim. | {YES} | 'at all'
    She did not read teh note. | She did not read the note. | {YES} | 'teh' is a slip for 'the'
    Even if it snows, the ferry will sail. | The ferry will sail. | {YES} | 'Even if it snows'
    Even if it snows, the ferry will sail. | It snows. | {OPEN} | 'Even if' leaves it open
    Not only Ada but also Ben sang. | Ben sang. | {YES} | asserts both 'Ada'
    You can travel by bus or by tram. | You can travel by tram. | {YES} | gives a choice
    Knives or scissors are not allowed. | Knives are not allowed. | {YES} | 'not allowed' covers
    Ada married Ben. | Ben married Ada. | {YES} | 'married' holds both ways
    Ada is Ben's cousin. | Ben is Ada's cousin. | {YES} | holds both ways
    The lamp is above the desk. | The desk is below the lamp. | {YES} | converse
    The owl chased the fox. | The fox chased the owl. | {NOT} | change places around 'chased'
    All owls are birds. | All birds are owls. | {NOT} | one way only
    No owls are foxes. | No foxes are owls. | {YES} | both ways
    Ada sold a kite to Ben. | Ben bought a kite from Ada. | {YES} | keeps its part
    Ada sold a kite to Ben. | Ada bought a kite from Ben. | {NOT} | 'Ada' is who does it
    There is a stain on the rug. | A stain is on the rug. | {YES} | only introduces
    It was not Ada who called. | Ada called. | {NO} | denies that 'Ada'
    Ada does not know that the pump failed. | The pump failed. | {YES} | 'know' takes for granted
    Has Ada stopped singing? | Ada used to sing. | {YES} | at an earlier time
    Why did Ada sell the boat? | Ada did not sell the boat. | {NO} | 'Why' takes for granted
    Ada did not reopen the shop. | The shop was opened before. | {YES} | 'open' held
    Ada began to row. | Ada did not row before. | {YES} | did not hold
    Ada is a better cook than Ben. | Ben is a cook. | {YES} | 'Ben' is 'cook'
    It was not Ada who called. | Someone called. | {YES} | someone or something
    Did Ada sell the boat? | Ada sold the boat. | {OPEN} | only asked
    Ada has not called yet. | Ada has not called. | {YES} | 'yet'
    Ada's boat is not blue. | Ada has a boat. | {YES} | takes for granted
    Ada was able to mend the sail. | Ada mended the sail. | {YES} | came about
    Ada forgot to mend the sail. | Ada mended the sail. | {NO} | did not come about
    According to Ada, the pump works. | Ada says that the pump works. | {YES} | to 'Ada'
    Ada lives in Oslo and Ben lives in Rome. | Ada lives in Rome. | {NOT} | 'Ada' goes with 'Oslo'
    Ada left before Ben woke. | Ben woke after Ada left. | {YES} | 'Ada left' comes before
    Peel the pears before you boil them. | Boil the pears before you peel them. | {NO} | turns them
    Ada fell because the rope broke. | The rope broke because Ada fell. | {NOT} | is the cause of
    If the fuse blows, the fan stops. | If the fan stops, the fuse blows. | {OPEN} | is enough for
    If it snows, we stay. | If we do not stay, it does not snow. | {YES} | tie
    You win only if you play. | You win if you play. | {NOT} | needed for
    We will sail if the wind drops. | We will sail. | {NOT} | not asserted outright
    If Ada had run, she would have won. | Ada did not run. | {YES} | contrary to fact
    Only Ada likes Ben. | Ada likes only Ben. | {NOT} | moves from 'Ada' to 'Ben'
    Everyone except Ben sang. | Ben sang. | {NO} | 'Ben' the exception
    You don't have to sign. | You must not sign. | {NOT} | optional
    You must sign the form. | You may sign the form. | {YES} | required
    The crate weighs 2 kg. | The crate weighs more than 500 g. | {YES} | 2,000 g
""")


@pytest.mark.parametrize(("premise", "hypothesis", "label", "words"), PROVED)
def test_a_rule_proves_the_answer_and_names_its_words(premise, hypothesis, label, words):
    proof = examine(premise, hypothesis).proof
    assert proof.label == label and words in proof.reason


NEAR_MISSES = table("""
    The pump did not start quickly. | The pump did not start.
    The pump failed. | Sadly, the pump failed.
    Ada asked whether the ferry sails or not. | The ferry sails.
    Either Ada or Ben sang. | Ben sang.
    You cannot travel by bus or by tram. | You can travel by tram.
    Ada thinks that the pump failed. | The pump failed.
    I don't know that the pump failed. | The pump failed.
    Ada tried to mend the sail. | Ada mended the sail.
    Ada and Ben live in Rome. | Ada lives in Rome.
    Ada lives in Oslo and she works in Rome. | Ada works in Rome.
    Ada did not leave before Ben woke. | Ben woke after Ada did not leave.
    There is tea if you want some. | There is tea.
    Ada asked if the pump works. | Ada asked.
    Ada only eats fish. | Ada eats only fish.
    Two men wearing vests and hats are talking. | Men are talking.
    The man stopped near a hill sang. | The man was stopped near a hill.
    The pump failed? | The pump failed.
    She flew to Iran. | She flew to Iraq.
    The pump will fail. | The pump failed.
    A girl who is wearing boots and gloves is running on a track. | A girl is running on a track.
    The shop sells maps and globes dating from 1900. | The shop dates from 1900.
    They weigh ten pounds. | They are weighed at ten pounds.
    The owl is sitting on the roof. | There are owls sitting on the roof.
""")


@pytest.mark.parametrize(("premise", "hypothesis"), NEAR_MISSES)
def test_a_near_miss_is_not_proved(premise, hypothesis):
    assert examine(premise, hypothesis).proof is None


@pytest.mark.parametrize(
    ("premise", "hypothesis", "reason"),
    [
        ("Der Hund jagt die Katze nicht.", "Die Katze jagt der Hund nicht.", obstacles.NOT_ENGLISH),
        ("le chat ne mange pas la souris", "le chat mange la souris", obstacles.NOT_ENGLISH),
        ("Сова не поймала мышь.", "Сова поймала мышь.", obstacles.NOT_ENGLISH),
        ("By and large, owls do not sing.", "Owls do not sing.", asides.MAY_BE_ASIDE),
        ("The pump simply does not work.", "The pump does not work.", asides.MAY_BE_ASIDE),
        ("The puma, or cougar, hunts deer.", "The puma hunts deer.", choices.LOOSE_OR),
        ("Ada went home with Ben.", "Ben went home with Ada.", symmetry.MAY_BE_MUTUAL),
        ("The log indicates that the pump failed.", "The pump failed.", reports.UNKNOWN_STANCE),
        ("Ada mended the sail.", "Ada repaired the sail.", obstacles.UNCLAIMED["phrase"]),
        ("Aren't there trams?", "Aren't there night trams?", obstacles.UNCLAIMED["phrase"]),
        ("Ada had no pets.", "Ada had no pets, but many plants.", obstacles.UNCLAIMED["phrase"]),
        ("Ada wasn't in her own room.", "Ada wasn't in her room.", obstacles.UNCLAIMED["phrase"]),
        ("We shall find Ada.", "We will find Ada.", obstacles.UNCLAIMED["phrase"]),
        (
            "He met Ada at his first gallery show in 1952.",
            "He met Ada at his first gallery show.",
            obstacles.UNCLAIMED["phrase"],
        ),
    ],
)
def test_the_base_stands_where_no_rule_accounts_for_a_difference(premise, hypothesis, reason):
    assert examine(premise, hypothesis).base_stands == reason


def test_an_or_between_clauses_reaches_the_head():
    case = examine("The pump failed, or the fuse blew.", "The fuse blew.")
    assert any(clue.get("former_stance") == "alternative" for clue in case.evidence.clues)


def test_a_bar_of_soap_is_no_ban():
    case = examine("Ada bought a bar.", "Ada bought a bar of soap.")
    assert set(case.evidence.contrast.hypothesis.marks.polarities) == {"upward"}


SPELLINGS = [
    str.lower,
    str.upper,
    str.title,
    lambda text: unicodedata.normalize("NFD", text),
    lambda text: text.replace("'", "’"),
    lambda text: text.removesuffix("."),
    lambda text: f"“{text}”",
    lambda text: f"- {text}",
    lambda text: f"• {text}",
    lambda text: f"{text}[12]",
    lambda text: f"{text[:-1]} [3, 4].",
]


@pytest.mark.parametrize("respell", SPELLINGS)
def test_spelling_changes_no_evidence(respell):
    pair = "José didn't feed the grey owl in Zürich.", "José didn't feed the owl in Zürich."
    assert [tidy(respell(text)) for text in pair] == list(pair)
    assert examine(respell(pair[0]), pair[1]).evidence.clues == examine(*pair).evidence.clues


@pytest.mark.parametrize(
    "text", ["-5 is below zero.", "It holds 1½ litres in 2 m².", "3.5 is more."]
)
def test_tidying_keeps_figures(text):
    assert tidy(text) == text


def one_slip_from(word):
    splits = [(word[:cut], word[cut:]) for cut in range(1, len(word) + 1)]
    found = {start + end[1:] for start, end in splits}
    found |= {start + end[1:2] + end[:1] + end[2:] for start, end in splits}
    return found | {
        a + letter + b[skip:] for a, b in splits for letter in "aeht" for skip in (0, 1)
    }


@given(st.text("aeht", min_size=2, max_size=5), st.sampled_from(["the", "tea", "that", "teeth"]))
def test_a_typo_is_a_non_word_one_slip_away(ending, meant):
    typed = "t" + ending
    assert is_typo(typed, meant) == (typed in one_slip_from(meant) and not is_english(typed))


@given(st.text(max_size=30), st.sampled_from([row[0] for row in PROVED]))
def test_no_text_makes_a_rule_fail(noise, sentence):
    for pair in ((sentence + noise, sentence), (sentence, f"{noise}.")):
        case = examine(*pair)
        assert [bool(each) for each in case].count(True) == 1
