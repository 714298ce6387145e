import pickle

import pytest

from syntaxbert.core.errors import InputError, located, naming_flags


@pytest.mark.parametrize(
    ("command", "python"),
    [
        ("Correct it, or pass --reparse.", "Correct it, or pass reparse=True."),
        (
            "Give --parser_model one, or --parser spacy.",
            'Give parser_model= one, or parser="spacy".',
        ),
        ("As in --base_labels yes,not-so, or", 'As in base_labels="yes,not-so", or'),
        ('label "--reparse" of a--parser', 'label "--reparse" of a--parser'),
    ],
)
def test_python_is_told_of_arguments_and_a_command_of_flags(command, python):
    error = InputError(command)
    assert str(error) == python
    with naming_flags():
        assert str(error) == command


def test_both_wordings_outlast_a_place_and_a_worker():
    with pytest.raises(InputError) as caught, located("row 3"):
        raise InputError("Pass --label_map.", python="Rename the label.")
    error = pickle.loads(pickle.dumps(caught.value))
    assert str(error) == "row 3: Rename the label."
    with naming_flags():
        assert str(error) == "row 3: Pass --label_map."
