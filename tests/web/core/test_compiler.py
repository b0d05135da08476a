"""The faster templates against Jinja's own."""

import jinja2
import pytest
from markupsafe import Markup

from wakagi.i18n import language
from wakagi.web.core.compiler import Templates


class Shouting(str):
    pass


VALUES = ["<b a='1' c=\"2\">&", "葉<", Shouting("<i>"), Markup("<b>"), ["<"], 7, -0.1, 1e22, True, None]


@pytest.mark.parametrize(
    "source",
    [
        "{{ x }}",
        "a{{ x }}b{{ x if false }}{{ x ~ '<' }}",
        "{% macro m(a, b='<') %}[{{ a }}{{ b }}]{% endmacro %}{{ m(x) }}{{ m(1, x) }}{{ m(b=x, a=m(x)) }}",
        "{% macro m() %}({{ caller(x) }}){% endmacro %}{% call(y) m() %}{{ y }}{% endcall %}",
        "{% for y in x, x %}{% if loop.last %}{% set z = y %}{% endif %}{{ z is defined }}{% endfor %}",
        "{% set y %}<p>{{ x }}{% endset %}{{ y }}{{ dict(a=x).get(*['a']) }}",
    ],
)
def test_every_kind_of_value_is_written_as_jinja_writes_it(source):
    ours, theirs = Templates(language("en")), jinja2.Environment(autoescape=True)
    for value in VALUES:
        assert ours.from_string(source).render(x=value) == theirs.from_string(source).render(x=value)


def test_a_sentence_escapes_its_values_and_a_missing_name_is_an_error():
    templates = Templates(language("en"))
    sentence = templates.from_string("{{ _('a < %(b)s, %(c)s', b=x, c=x | safe) }}")
    assert sentence.render(x="<i>") == "a &lt; &lt;i&gt;, <i>"
    for source in "{{ nowhere }}", "{% if nowhere %}{% endif %}", "{{ nowhere.name }}":
        with pytest.raises(jinja2.UndefinedError):
            templates.from_string(source).render()
