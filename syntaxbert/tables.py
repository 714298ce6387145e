"""One table, printed for a terminal, Markdown or LaTeX. Cells are always text, never markup."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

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


@dataclass
class Table:
    """A title, a header and rows."""

    title: str
    header: list[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        """Return a bold title and a pipe table."""
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        body = "\n".join(f"| {' | '.join(map(markdown_text, line))} |" for line in lines)
        return f"**{markdown_text(self.title)}**\n\n{body}\n"

    def latex(self) -> str:
        """Return a table environment, for the booktabs package."""

        def escape(text: str) -> str:
            return "".join(_LATEX.get(each, each) for each in printable(" ".join(text.split())))

        header, *rows = (
            " & ".join(map(escape, line)) + r" \\" for line in (self.header, *self.rows)
        )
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
    """Tabulate a run's sets, each with its rows and its accuracy."""
    rows = [[name, f"{each['n']:,}", percent(each["accuracy"])] for name, each in reports.items()]
    return Table(title, ["Set", "Rows", "Accuracy"], rows)


def print_tables(tables: Iterable[Table]) -> None:
    """Print tables on standard output."""
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable

    width = None if sys.stdout.isatty() else 200
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    for table in tables:
        shown = RichTable(box=box.SIMPLE_HEAD)
        for number, name in enumerate(table.header):
            shown.add_column(
                printable(name), justify="right" if number else "left", overflow="fold"
            )
        for row in table.rows:
            shown.add_row(*map(printable, row))
        console.print(printable(table.title), style="bold")
        console.print(shown)
