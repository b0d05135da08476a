"""Compiles templates to plainer Python than Jinja's default, which halves the cost of a click's markup.

Templates give up two liberties for it: `a.b` is an attribute and never a key, and the first argument of `_`
is a literal, as it is translated when the template compiles.
"""

import re
from typing import Any

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.ext import Extension
from markupsafe import Markup, escape

from wakagi.locale import Language

_SPECIAL = re.compile("[&<>'\"]").search
_INDENT = re.compile(r"^ +", re.MULTILINE)
_INCLUDE = re.compile(r'{% include "([^"]+)" %}')


def text_of(value: object) -> str:
    """The value as markup: escaped, unless it is markup already or has nothing to escape."""
    kind = type(value)
    if kind is int or kind is float:
        return str(value)
    if kind is Markup or (kind is str and not _SPECIAL(value)):  # type: ignore[call-overload]
        return value  # type: ignore[return-value]
    return escape(value)


def fill(sentence: str, /, **values: object) -> Markup:
    return Markup(sentence % {name: text_of(value) for name, value in values.items()})


class _Generator(CodeGenerator):
    environment: "Templates"

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        self.writeline(f"from {__name__} import fill, text_of")
        super().visit_Template(node, frame)

    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        """One piece for a whole run of text and expressions."""
        if frame.require_output_check:
            return super().visit_Output(node, frame)
        self.start_write(frame, node)
        self.write("concat((")
        for child in node.nodes:
            if isinstance(child, nodes.TemplateData):
                self.write(f"{child.data!r}, ")
            else:
                self.write("text_of(")
                self.visit(child, frame)
                self.write("), ")
        self.write("))")
        return self.end_write(frame)

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.write("(")
        self.visit(node.node, frame)
        self.write(f").{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        if isinstance(node.node, nodes.Name) and node.node.name == "_":
            sentence = str(escape(self.environment.language.gettext(node.args[0].as_const())))
            if not node.kwargs:
                return self.write(f"Markup({sentence % {}!r})")
            node = nodes.Call(node.node, [nodes.Const(sentence)], node.kwargs, None, None)
            self.write("fill")
        else:
            self.visit(node.node, frame)
        # Jinja writes a comma before each argument.
        self.write("(*()")
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        return self.write(")")


class _Flatten(Extension):
    """Pastes included templates in, and drops the indentation that a browser would ignore."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        def included(match: re.Match[str]) -> str:
            assert self.environment.loader
            inner = self.environment.loader.get_source(self.environment, match[1])[0]
            return "{% with %}" + self.preprocess(inner, match[1]) + "{% endwith %}"

        return _INCLUDE.sub(included, _INDENT.sub("", source))


class Templates(Environment):
    code_generator_class = _Generator

    def __init__(self, language: Language, **options: Any) -> None:
        super().__init__(autoescape=True, extensions=[_Flatten], **options)
        self.language = language
