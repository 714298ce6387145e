"""One table, printed for a terminal, Markdown or LaTeX. Cells are always text, never markup."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from syntaxbert.evaluation.task_metrics import METRICS
from syntaxbert.preprocessing.escaping import markdown_text, printable

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "[": "{[}",
    "]": "{]}",
    **{character: "\\" + character for character in "&%$#_{}"},
}


def percent(value: float | None) -> str:
    """Write a share from 0 to 1 as points."""
    return "-" if value is None else f"{100 * value:.1f}"


def counted(count: int, noun: str) -> str:
    """Write "1 pair" or "1,200 pairs"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def p_value(value: float | None) -> str:
    """Write a p-value, never as zero."""
    return "-" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


def highest(values: Sequence[float | None]) -> list[int]:
    """Return the places of the values that print as the highest, unless all of them do."""
    shown = {n: round(each, 3) for n, each in enumerate(values) if each is not None}
    best = [n for n, each in shown.items() if each == max(shown.values())]
    return best if len(best) < len(shown) else []


@dataclass
class Table:
    """A title, a header and rows. `bold` holds the (row, column) of the cells to stress."""

    title: str
    header: list[str]
    rows: list[list[str]]
    bold: set[tuple[int, int]] = field(default_factory=set)

    def trimmed(self) -> "Table":
        """Return it without the columns that hold nothing."""
        kept = [n for n in range(len(self.header)) if any(r[n] not in ("", "-") for r in self.rows)]
        header, *rows = ([line[n] for n in kept] for line in (self.header, *self.rows))
        bold = {(row, kept.index(column)) for row, column in self.bold if column in kept}
        return Table(self.title, header, rows, bold)

    def is_text(self, column: int) -> bool:
        """Whether a column holds words, which are set to the left."""
        return not column or any(len(row[column]) > 24 for row in self.rows)

    def cells(self, escape: Callable[[str], str], stress: str) -> list[list[str]]:
        """Return the header and the rows, escaped. Bold cells are put in the template `stress`."""
        return [
            [
                (stress if (row, column) in self.bold else "%s") % escape(cell)
                for column, cell in enumerate(line)
            ]
            for row, line in enumerate((self.header, *self.rows), -1)
        ]

    def markdown(self) -> str:
        """Return a bold title and a pipe table."""
        header, *rows = self.cells(markdown_text, "**%s**")
        body = "\n".join(
            f"| {' | '.join(line)} |" for line in (header, ["---"] * len(header), *rows)
        )
        return f"**{markdown_text(self.title)}**\n\n{body}\n"

    def latex(self) -> str:
        """Return a table environment, for the booktabs package."""

        def escape(text: str) -> str:
            return "".join(_LATEX.get(each, each) for each in printable(" ".join(text.split())))

        header, *rows = (" & ".join(line) + r" \\" for line in self.cells(escape, r"\textbf{%s}"))
        columns = "l" + "r" * (len(self.header) - 1)
        return "\n".join(
            [
                r"\begin{table}",
                rf"\caption{{{escape(self.title)}}}",
                rf"\begin{{tabular}}{{{columns}}}",
                *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
                r"\end{tabular}",
                "\\end{table}\n",
            ]
        )


def accuracy_table(title: str, reports: Mapping[str, Mapping[str, float]]) -> Table:
    """Tabulate a run's sets, each with its rows and its accuracy, or its task's own metrics."""
    first = next(iter(reports.values()), {"accuracy": 0})
    is_nli = first.keys().isdisjoint(("pearson", "matthews_correlation"))
    shown = ["accuracy"] if is_nli else [name for name in METRICS if name in first]
    rows = [
        [name, f"{each['n']:,}", *(percent(each[metric]) for metric in shown)]
        for name, each in reports.items()
    ]
    return Table(title, ["Set", "Rows", *map(METRICS.__getitem__, shown)], rows)


def print_tables(tables: Iterable[Table]) -> None:
    """Print tables on standard output."""
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable
    from rich.text import Text

    width = None if sys.stdout.isatty() else 200
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    for table in tables:
        shown = RichTable(box=box.SIMPLE_HEAD)
        for number, name in enumerate(table.header):
            side: Any = "left" if table.is_text(number) else "right"
            shown.add_column(printable(name), justify=side, overflow="fold")
        for row, line in enumerate(table.rows):
            styles = ("bold" * ((row, column) in table.bold) for column in range(len(line)))
            shown.add_row(*map(Text, map(printable, line), styles))
        console.print(printable(table.title), style="bold")
        console.print(shown)
