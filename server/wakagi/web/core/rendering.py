"""Templates and static files, with one Jinja environment for each language."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from wakagi.charts import figures, marks, text
from wakagi.i18n import Language
from wakagi.lessons.glossary import TERMS
from wakagi.session.problem import plain_number
from wakagi.session.rounding import gain_by_calculator, rounded
from wakagi.session.state import digest_of
from wakagi.web.components.node_boxes import hides_loss
from wakagi.web.core.compiler import Templates
from wakagi.web.core.identity import cookie_of, keep_cookie, language_of
from wakagi.web.core.runtime import fill, trusted

_PACKAGE = Path(__file__).parents[2]
# A wheel carries both folders inside the package; a checkout has them at its top.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1]


@cache
def static_path() -> str:
    """Changes with any static file, so browsers may keep them all for good."""
    files = sorted(path for path in (ASSETS / "static").rglob("*") if path.is_file())
    return "/static/" + digest_of(b"".join(path.read_bytes() for path in files))[:10]


def command_json(kind: str, /, **fields: Any) -> str:
    return to_json({"type": kind, **fields}).decode()


def command_attributes(kind: str, /, **fields: Any) -> Markup:
    """Makes a button send this command through the screen's `act` form."""
    return fill('form="act" name="command" value="%(json)s"', json=command_json(kind, **fields))


class _ClassMarks(dict[int | None, Markup]):
    """Each class's small symbol, drawn once, as a page has dozens. A number target has none."""

    def __init__(self, jinja: Environment) -> None:
        super().__init__({None: Markup()})
        self._jinja = jinja

    def __missing__(self, label: int | None) -> Markup:
        return self.setdefault(label, Markup(self._jinja.get_template("charts/mark.svg").render(label=label)))


@cache
def environment(language: Language) -> Environment:
    jinja = Templates(
        language,
        loader=FileSystemLoader(ASSETS / "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.globals |= {
        "lang": language.code,
        "comma": language.comma,
        "static": static_path(),
        "marks": marks,
        "terms": {key: language.say(word) for key, (word, _) in TERMS.items()},
        "meanings": {key: language.say(meaning) for key, (_, meaning) in TERMS.items()},
        "equals": figures.equals,
        "gain_by_calculator": gain_by_calculator,
        "hides_loss": hides_loss,
        "command": command_attributes,
        "command_json": command_json,
    }
    jinja.filters |= {
        "figure": figures.figure,
        "rounded": rounded,
        "measure": figures.measure,
        "percent": figures.percent,
        "tick": figures.tick,
        "fit": lambda label, room, size: text.shorten(Markup.escape(label).unescape(), room, size),
        "plain": plain_number,
        "nonzero": lambda counts: [*filter(None, counts)],
        # Jinja's own take options that no template uses, and are slow for it.
        "min": min,
        "max": max,
        "whole": "{:,}".format,
    }
    jinja.globals["class_marks"] = _ClassMarks(jinja)
    return jinja


def rendered(language: Language, template: str, /, **arguments: Any) -> str:
    return environment(language).get_template(template).render(arguments)


def markup(language: Language, template: str, /, **arguments: Any) -> Markup:
    return trusted(rendered(language, template, **arguments))


def macro(language: Language, template: str, name: str) -> Callable[..., Markup]:
    found: Callable[..., Markup] = getattr(environment(language).get_template(template).module, name)
    return found


def fragment(request: Request, template: str, /, status: int = 200, **arguments: Any) -> Response:
    return HTMLResponse(markup(language_of(request), template, **arguments), status)


def page(request: Request, template: str, /, status: int = 200, **arguments: Any) -> Response:
    response = fragment(request, template, status, **arguments)
    return keep_cookie(request, response) if cookie_of(request) else response
