"""Templates, rendered in the language of the current request."""

from functools import cache
from typing import Any

from babel import Locale
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from wakagi.charts import figures, marks, text
from wakagi.i18n import CODES, language
from wakagi.lessons.glossary import TERMS
from wakagi.session.problem import plain_number
from wakagi.session.rounding import gain_by_calculator, rounded
from wakagi.web.core import urls
from wakagi.web.core.access.door import own_door
from wakagi.web.core.edition import in_browser
from wakagi.web.core.identity import cookie_of, keep_cookie
from wakagi.web.core.labels import moment

FILTERS = {
    "figure": figures.figure,
    "measure": figures.measure,
    "percent": figures.percent,
    "whole": figures.whole,
    "exact": figures.exact,
    "plain": plain_number,
}


def command_json(kind: str, /, **fields: Any) -> str:
    return to_json({"type": kind, **fields}).decode()


def command_attributes(kind: str, /, **fields: Any) -> Markup:
    """Makes a button send this command through the screen's `act` form."""
    return Markup('form="act" name="command" value="{}"').format(command_json(kind, **fields))


@cache
def class_mark(label: int | None) -> Markup:
    """A class's small symbol. A number target has none."""
    return Markup() if label is None else markup("charts/mark.svg", label=label)


jinja = Environment(
    loader=FileSystemLoader(urls.ASSETS / "templates"),
    autoescape=True,
    extensions=["jinja2.ext.i18n"],
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
jinja.install_gettext_callables(  # type: ignore[attr-defined]
    lambda text: language().translations.gettext(text),
    lambda singular, plural, count: language().translations.ngettext(singular, plural, count),
    newstyle=True,
)
jinja.globals |= {
    "language": language,
    "languages": {code: Locale.parse(code).language_name for code in CODES},
    "urls": urls,
    "in_browser": in_browser.get,
    "own_door": own_door.get,
    "marks": marks,
    "class_mark": class_mark,
    "glossary": TERMS,
    "equals": figures.equals,
    "gain_by_calculator": gain_by_calculator,
    "command": command_attributes,
    "command_json": command_json,
}
jinja.filters |= FILTERS | {
    "say": lambda message: language().say(message),
    "listed": lambda texts: language().comma.join(texts),
    "tick": figures.tick,
    "rounded": rounded,
    "moment": moment,
    "fit": lambda label, room, size: text.shorten(Markup.escape(label).unescape(), room, size),
}


def markup(template: str, /, **arguments: Any) -> Markup:
    return Markup(jinja.get_template(template).render(arguments))


def fragment(template: str, /, status: int = 200, **arguments: Any) -> Response:
    return HTMLResponse(markup(template, **arguments), status)


def page(request: Request, template: str, /, status: int = 200, **arguments: Any) -> Response:
    """A whole page, which also renews the browser's cookie."""
    response = fragment(template, status, **arguments)
    return keep_cookie(request, response) if cookie_of(request) else response
