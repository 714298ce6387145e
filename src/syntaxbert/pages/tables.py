"""One table, printed for a terminal, Markdown or LaTeX. Cells are always text, never markup."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from syntaxbert.core.escaping import markdown_text, printable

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
_SIGN = re.compile(r"(?:(?<![\w.])|(?<=\de))[-+](?=\d)")
_NUMERIC = re.compile(r"[-+<(\d]|missing$|$")


def percent(value: float | None) -> str:
    """Write a share from 0 to 1 as points."""
    return "-" if value is None else f"{100 * value:.1f}"


def counted(count: int, noun: str) -> str:
    """Write "1 pair" or "1,200 pairs"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def p_value(value: float | None) -> str:
    """Write a p-value, never as zero."""
    if value is None:
        return "-"
    return "<0.001" if value < 0.001 else f"{value:.3f}"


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

    def add_column(self, name: str, cells: Sequence[str], bold: Iterable[int] = ()) -> None:
        """Add a column on the right. `bold` has the rows to stress."""
        self.bold |= {(row, len(self.header)) for row in bold}
        self.header.append(name)
        for row, cell in zip(self.rows, cells, strict=True):
            row.append(cell)

    def trimmed(self) -> "Table":
        """Return it without the columns that hold nothing."""
        columns = range(len(self.header))
        kept = [n for n in columns if any(row[n] not in ("", "-") for row in self.rows)]
        header, *rows = ([line[n] for n in kept] for line in (self.header, *self.rows))
        bold = {(row, kept.index(column)) for row, column in self.bold if column in kept}
        return Table(self.title, header, rows, bold)

    def transposed(self) -> "Table":
        """Return it with its first column as the header."""
        header, *rows = map(list, zip(self.header, *self.rows, strict=True))
        bold = {(column - 1, row + 1) for row, column in self.bold}
        return Table(self.title, header, rows, bold)

    def is_text(self, column: int) -> bool:
        """Whether a column holds mostly words, which are set to the left."""
        figures = sum(bool(_NUMERIC.match(row[column])) for row in self.rows)
        is_long = any(len(row[column]) > 24 for row in self.rows)
        return not column or is_long or 2 * figures < len(self.rows)

    def cells(self, escape: Callable[[str], str], stress: str) -> list[list[str]]:
        """Return the header and the rows, escaped. Bold cells are put in the template `stress`."""
        header, *rows = (list(map(escape, line)) for line in (self.header, *self.rows))
        for row, column in self.bold:
            rows[row][column] = stress % rows[row][column]
        return [header, *rows]

    def markdown(self) -> str:
        """Return a bold title and a pipe table."""
        header, *rows = self.cells(markdown_text, "**%s**")
        rule = ["---"] * len(header)
        body = "\n".join(f"| {' | '.join(line)} |" for line in (header, rule, *rows))
        return f"**{markdown_text(self.title)}**\n\n{body}\n"

    def latex(self, label: str) -> str:
        """Return a table environment, for the booktabs package."""
        cells = self.cells(_latex_text, r"\textbf{%s}")
        header, *rows = (" & ".join(line) + r" \\" for line in cells)
        columns = "".join("l" if self.is_text(n) else "r" for n in range(len(self.header)))
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_latex_text(self.title)}}}",
            rf"\label{{{label}}}",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"


def _latex_text(text: str) -> str:
    """Escape a cell. A number's sign is set as mathematics, and a lone hyphen as a dash."""
    if text == "-":
        return "--"
    line = printable(" ".join(text.split()))
    escaped = "".join(_LATEX.get(each, each) for each in line)
    return _SIGN.sub(r"$\g<0>$", escaped)


def latex_tables(tables: Iterable[Table], notes: Sequence[str] = ()) -> str:
    """Return the tables, each labelled by the start of its title. `notes` go with any verdicts."""
    uses: Counter[str] = Counter()
    parts = []
    for table in tables:
        subject = re.split(r":|\. |, (?:in|with|after) ", table.title)[0]
        name = "-".join(re.findall("[a-z0-9]+", subject.lower()))
        uses[name] += 1
        if notes and "Verdict" in table.header:
            table = replace(table, title=" ".join([f"{table.title}.", *notes]))
        parts.append(table.latex(f"tab:{name}" if uses[name] == 1 else f"tab:{name}:{uses[name]}"))
    return "\n".join(parts)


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
            side: Literal["left", "right"] = "left" if table.is_text(number) else "right"
            shown.add_column(printable(name), justify=side, overflow="fold")
        for row, line in enumerate(table.rows):
            styles = ["bold" if (row, column) in table.bold else "" for column in range(len(line))]
            shown.add_row(*map(Text, map(printable, line), styles))
        console.print(printable(table.title), style="bold")
        console.print(shown)
