"""What a file cannot say for itself."""

from dataclasses import dataclass, field


@dataclass(kw_only=True)
class ReadOptions:
    """Flags that every command that reads pairs takes."""

    premise_column: str | None = field(default=None, metadata={"help": "The premise's column."})
    hypothesis_column: str | None = field(
        default=None, metadata={"help": "The hypothesis's column."}
    )
    label_column: str | None = field(default=None, metadata={"help": "The label's column."})
    id_column: str | None = field(
        default=None, metadata={"help": "The id's column, or none to number the rows."}
    )
    label_map: list[str] | None = field(
        default=None, metadata={"help": "Pairs such as 0=entailment. x=none means unlabelled."}
    )
    skip_blank: bool = field(
        default=False, metadata={"help": "Skip and list the rows whose text is blank."}
    )
    sheet: str | None = field(default=None, metadata={"help": "The sheet of an Excel workbook."})
    conllu: list[str] | None = field(
        default=None, metadata={"help": "CoNLL-U files of parses, matched to rows by their text."}
    )
    data_dir: str | None = field(
        default=None, metadata={"help": "A folder of local copies of named sets, one per name."}
    )
    columns: list[str] | None = field(
        default=None,
        metadata={"help": "For a file without a header, its columns: premise,hypothesis,label."},
    )

    def column_names(self) -> list[str]:
        """Return the names that `columns` gives, in order."""
        return [name.strip() for each in self.columns or () for name in each.split(",")]
