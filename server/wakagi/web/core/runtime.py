"""What compiled templates call as they run. A click writes a thousand values, so each step stays in C."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import jinja2.runtime
from jinja2.utils import missing
from markupsafe import Markup, _escape_inner, escape  # type: ignore[attr-defined]

# As `Markup(text)`, for text that is known to be a string.
trusted: Callable[[str], Markup] = partial(str.__new__, Markup)

# By a value's exact type, what turns it into markup. `_escape_inner` is `escape` without its wrapping.
WRITERS: dict[type, Callable[[Any], str]] = defaultdict(
    lambda: escape, {str: _escape_inner, Markup: str.__str__, int: repr, float: repr}
)


def fill(sentence: str, /, **values: object) -> Markup:
    for name, value in values.items():
        values[name] = WRITERS[type(value)](value)
    return trusted(sentence % values)


class Names(dict[str, Any]):
    """What a template was given."""

    @staticmethod
    @cache
    def __missing__(name: str) -> jinja2.StrictUndefined:
        return jinja2.StrictUndefined(name=name)


class Macro(jinja2.runtime.Macro):
    def __call__(self, *args: Any, **kwargs: Any) -> str:
        """Most calls give their arguments in order, and need none of Jinja's matching."""
        unsaid = self._argument_count - len(args)
        if kwargs or unsaid < 0 or self.caller or self.catch_kwargs or self.catch_varargs:
            return super().__call__(*args, **kwargs)
        return trusted(self._func(*args, *(missing,) * unsaid))
