"""What a file cannot say for itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from syntaxbert.core.errors import InputError
from syntaxbert.core.flags import flag
from syntaxbert.preprocessing.rows import SIDES


@dataclass(kw_only=True)
class ReadOptions:
    """Flags that every command that reads pairs takes."""

    premise_column: str | None = flag("The premise's column.")
    hypothesis_column: str | None = flag("The hypothesis's column.")
    label_column: str | None = flag("The label's column.")
    id_column: str | None = flag("The id's column, or none to number the rows.")
    label_map: list[str] | None = flag("Pairs such as 0=entailment. x=none means unlabelled.")
    skip_blank: bool = flag("Skip and list the rows whose text is blank.", False)
    sheet: str | None = flag("The sheet of an Excel workbook.")
    conllu: list[str] | None = flag("CoNLL-U files of parses, matched to rows by their text.")
    data_dir: str | None = flag("A folder of local copies of named sets, one per name.")
    columns: list[str] | None = flag(
        "For a file without a header, its columns: premise,hypothesis,label."
    )
    text_columns: list[str] | None = flag(
        "For any task: its column of text, or its two. The labels are its own."
    )
    problem_type: str | None = flag(
        "regression or single_label_classification. By default, fractions mean values."
    )

    def text_names(self) -> list[str]:
        """Return the names that `text_columns` gives."""
        names = [name.strip() for each in self.text_columns or () for name in each.split(",")]
        if len(names) > len(SIDES) or (names and (self.premise_column or self.hypothesis_column)):
            raise InputError(
                "--text_columns takes one column or two, in place of --premise_column and "
                "--hypothesis_column."
            )
        return names

    @property
    def sides(self) -> tuple[str, ...]:
        """The sides that rows will have."""
        return SIDES[: len(self.text_names())] or SIDES

    def column_names(self) -> list[str]:
        """Return the names that `columns` gives, in order."""
        return [name.strip() for each in self.columns or () for name in each.split(",")]

    def for_model(self, text_columns: list[str] | None) -> "Self | ModelColumns":
        """Read the columns that a model was trained on, unless a flag names others."""
        is_named = self.text_columns or self.premise_column or self.hypothesis_column
        if text_columns and not is_named:
            return replace(ModelColumns(**vars(self)), text_columns=text_columns)
        wanted = len(text_columns or SIDES)
        if len(self.sides) != wanted:
            raise InputError(
                f"The model reads {wanted} text columns. Name that many in --text_columns."
            )
        return self


class ModelColumns(ReadOptions):
    """Options whose `text_columns` came from a model, so that the usual names will do too."""


class DocumentOptions(ReadOptions):
    """Options for claims against documents, whose text and lists of sources stay as given."""


@dataclass(kw_only=True)
class TableOptions(ReadOptions):
    """Options for a table that need hold no text, such as predictions."""

    is_header: Callable[[Sequence[str]], bool]
    fix: str
