"""Render the HTML templates, and write pages. Everything that a template is given is escaped."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from syntaxbert.pages.tables import counted, percent
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.writing import check_output, write_text

_IN_EVERY_PAGE = b'<div class="syntaxbert">'
_OPENING_BYTES = 8192


def page(template: str, **values: object) -> str:
    """Fill a file of `templates/`."""
    loader = PackageLoader("syntaxbert.pages")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.filters |= {"counted": counted, "percent": percent}
    return environment.get_template(template).render(values)


def check_page(path: str | Path | None) -> None:
    """Refuse to write a page over anything but an earlier page of ours. Call it early too."""
    check_output(path)
    if not path or not Path(path).exists():
        return
    with Path(path).open("rb") as stream:
        opening = stream.read(_OPENING_BYTES)
    if opening and _IN_EVERY_PAGE not in opening:
        raise InputError(
            f"{path} is not a page that syntaxbert wrote, and would be lost. Name a new file."
        )


def write_page(path: str | Path, html: str) -> None:
    """Write a page, where `check_page` allows it."""
    check_page(path)
    write_text(path, html)
