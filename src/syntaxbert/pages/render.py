"""Render the HTML templates. Everything that a template is given is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from syntaxbert.pages.tables import counted, percent


def page(template: str, **values: object) -> str:
    """Fill a file of `templates/`."""
    loader = PackageLoader("syntaxbert.pages")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.filters |= {"counted": counted, "percent": percent}
    return environment.get_template(template).render(values)
