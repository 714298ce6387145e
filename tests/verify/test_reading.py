import json
import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from syntaxbert.verification.claims import find_claims
from syntaxbert.verification.figures import compare_figures
from syntaxbert.verification.sources import MAX_EVIDENCE, Sources
from syntaxbert.verification.terms import terms

PIECES = [*'Owls hunt. mice [1] ** | --- # - 1. Ann: é 😀 { } " \\ : ?'.split(), " ", "\n", "\r\n"]
texts = st.lists(st.sampled_from(PIECES) | st.sampled_from([" ", "\n"]), max_size=30).map("".join)


@pytest.mark.parametrize(
    ("answer", "statements"),
    [
        ("Hello! Thanks for asking. Is there anything else?", []),
        ("I'm sorry, but I cannot answer that. The passages do not mention it.", []),
        (
            "Sure! Here is a summary:\n\nOwls hunt [1][2]. Let me know if that helps.",
            ["Owls hunt."],
        ),
        ("Hi Sam,\n\nHello again, thanks for writing!", []),
        ("Sorry, the shop closed for good.", ["The shop closed for good."]),
        ("Feel free to return it within 90 days.", ["Feel free to return it within 90 days."]),
        ("Based on the passages, **owls** hunt (passage 2).", ["Owls hunt."]),
        ("Owls hunt.[1] Dr. Lee saw 2.5 of them.", ["Owls hunt.", "Dr. Lee saw 2.5 of them."]),
        ("## Owls\n1. Owls hunt.\n2. Mice hide.", ["Owls hunt.", "Mice hide."]),
        ("## Sales rose 50%", ["Sales rose 50%"]),
        ("The kit has:\n- a saw\n- glue", ["The kit has a saw.", "The kit has glue."]),
        ("| Plan | Price |\n|---|---|\n| Plus | $20 |", ["For Plan Plus, the Price is $20."]),
    ],
)
def test_claims(answer, statements):
    assert [claim.statement for claim in find_claims(answer)] == statements


@pytest.mark.parametrize(
    ("document", "passages"),
    [
        ("[00:12] Ann: I agree. It is late.", ["Ann: I agree.", "Ann: It is late."]),
        ("The com-\nmittee met\nin May. It ﬁled.", ["The committee met in May.", "It filed."]),
        ('He said "Go." She went.', ['He said "Go."', "She went."]),
        (
            json.dumps({"name": "Café", "freeParking": False}),
            ["The name is Café.", "Café: It does not have free parking."],
        ),
    ],
)
def test_sources(document, passages):
    assert [passage.text for passage in Sources([document]).passages] == passages


@pytest.mark.parametrize("width", [40, 60, 80])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_hard_line_breaks_change_nothing(width, ending):
    sentences = [
        "The council of Eastbrook voted on Tuesday to approve a stadium near Miller Park.",
        "Mayor Tom Alvarez praised the decision, which Priya Shah had opposed since 2019.",
    ]
    wrapped = ending.join(textwrap.wrap(" ".join(sentences), width))
    assert [passage.text for passage in Sources([wrapped]).passages] == sentences


@settings(max_examples=150, deadline=None, derandomize=True)
@given(texts)
def test_spans_are_in_order_and_within_the_text(text):
    for found in (find_claims(text), [passage.sentence for passage in Sources([text]).passages]):
        assert all(0 <= each.start < each.end <= len(text) for each in found)
        assert all(first.end <= second.start for first, second in pairwise(found))


words = st.lists(st.sampled_from("owl fox hen elk yak emu".split()), min_size=1, max_size=4)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(words, min_size=1, max_size=8), words)
def test_the_cover_holds_every_term_that_the_sources_have(sentences, claim):
    cover = Sources([" ".join(each) for each in sentences]).cover(" ".join(claim))
    available = {word for each in sentences for word in each if word in claim}
    assert set(terms(" ".join(available))) <= {term for each in cover for term in each.terms}
    assert len({each.source for each in cover}) == len(cover) <= MAX_EVIDENCE


@pytest.mark.parametrize("number", ["235,000", "102.5"])
def test_a_number_that_a_tokeniser_split_is_no_fault(number):
    source = f"The ship carried {number.replace(',', ', ').replace('.', '. ')} kg."
    assert compare_figures(f"The ship carried {number} kg.", [source]) == (f"{number} kg", [])
