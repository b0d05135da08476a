"""Compiles templates to plainer Python than Jinja's default, as markup is much of a click's cost.

Templates give up two liberties for it: `a.b` is an attribute and never a key, and the first argument of `_`
is a literal, as it is translated when the template compiles.
"""

import re
from collections.abc import MutableMapping
from functools import cache
from typing import Any, TypeGuard

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.ext import Extension
from markupsafe import escape

from wakagi.i18n import Language
from wakagi.web.core import runtime

_INDENT = re.compile(r"^ +", re.MULTILINE)
_INCLUDE = re.compile(r'{% include "([^"]+)" %}')
_BLOCKS = (
    "colgroup|details|div|form|h2|li|nav|p|section|summary|table|tbody|th|thead|tr|ul"
    "|circle|g|path|rect|text|title"
)
# A browser shows nothing for such a line break, but keeps a node for it, which every swap must compare.
_IDLE_BREAK = re.compile(rf"(</?(?:{_BLOCKS})(?: [^<\n]*)?>)\n")


class _Generator(CodeGenerator):
    environment: "Templates"
    _before_arguments = False

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        # Last, so as to replace Jinja's own names.
        self.writeline(f"from {runtime.__name__} import WRITERS, Macro, Names, fill, trusted as Markup")

    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        """One piece for a whole run of text and expressions."""
        if frame.require_output_check:
            return super().visit_Output(node, frame)
        self.start_write(frame, node)
        self.write("concat((" if len(node.nodes) > 1 else "")
        for index, child in enumerate(node.nodes):
            self.write(", " if index else "")
            if isinstance(child, nodes.TemplateData):
                self.write(repr(child.data))
            elif _is_sentence(child) and not child.kwargs:
                self.write(repr(self._translated(child) % {}))
            else:
                self.write("WRITERS[type(value := ")
                self.visit(child, frame)
                self.write(")](value)")
        self.write("))" if len(node.nodes) > 1 else "")
        return self.end_write(frame)

    def write_commons(self) -> None:
        super().write_commons()
        self.writeline("resolve = Names(context.get_all()).__getitem__")

    def visit_Name(self, node: nodes.Name, frame: Frame) -> None:
        """`Names` has put an undefined value in place of each missing one, so no use need check."""
        if node.ctx == "load":
            return self.write(frame.symbols.ref(node.name))
        return super().visit_Name(node, frame)

    def visit_CondExpr(self, node: nodes.CondExpr, frame: Frame) -> None:
        """With no `else`, empty text serves as well as Jinja's undefined value."""
        super().visit_CondExpr(nodes.CondExpr(node.test, node.expr1, node.expr2 or nodes.Const("")), frame)

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.write("(")
        self.visit(node.node, frame)
        self.write(f").{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        if _is_sentence(node):
            if not node.kwargs:
                return self.write(f"Markup({self._translated(node) % {}!r})")
            node = nodes.Call(node.node, [nodes.Const(self._translated(node))], node.kwargs, None, None)
            self.write("fill")
        else:
            self.visit(node.node, frame)
        self.write("(")
        self._before_arguments = True
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self._before_arguments = False
        return self.write(")")

    def write(self, x: str) -> None:
        """Jinja writes a comma before every argument, the first too."""
        is_first, self._before_arguments = self._before_arguments, False
        super().write(x.removeprefix(", ") if is_first else x)

    def _translated(self, call: nodes.Call) -> str:
        return str(escape(self.environment.language.gettext(call.args[0].as_const())))


def _is_sentence(node: nodes.Node) -> TypeGuard[nodes.Call]:
    return isinstance(node, nodes.Call) and isinstance(node.node, nodes.Name) and node.node.name == "_"


class _Flatten(Extension):
    """Pastes included templates in, and drops the white space that a browser would ignore."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        def included(match: re.Match[str]) -> str:
            assert self.environment.loader
            inner = self.environment.loader.get_source(self.environment, match[1])[0]
            return "{% with %}" + self.preprocess(inner, match[1]) + "{% endwith %}"

        return _INCLUDE.sub(included, _IDLE_BREAK.sub(r"\1", _INDENT.sub("", source)))


class Templates(Environment):
    code_generator_class = _Generator

    def __init__(self, language: Language, **options: Any) -> None:
        super().__init__(autoescape=True, extensions=[_Flatten], **options)
        self.language = language
        self.get_template = cache(self.get_template)  # type: ignore[method-assign]

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain dictionary: Jinja's chain of them is walked in Python for each rendering and import."""
        return self.globals
