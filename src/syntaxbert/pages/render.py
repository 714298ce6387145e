"""Render the HTML templates. Everything that they are given is escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def page(template: str, **values: Any) -> str:
    """Fill a file of `templates/`."""
    loader = PackageLoader("syntaxbert.pages")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return environment.get_template(template).render(values)
