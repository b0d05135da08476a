"""What a tree's SVG needs in order to stand alone as a file."""

import base64
import re
from functools import cache
from pathlib import Path

from markupsafe import Markup

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def well_formed(svg: str) -> str:
    """A table can hold characters that XML forbids."""
    return _NOT_IN_XML.sub("\ufffd", svg)


@cache
def tree_styles(static: Path, *, with_font: bool = True) -> Markup:
    """The page's own rules for a tree, without the variables that drawing programs do not know."""
    tokens, charts = ((static / "css" / f"{name}.css").read_text("utf-8") for name in ("tokens", "charts"))
    values = dict(re.findall(r"^  --([\w-]+): (.+);$", tokens, re.MULTILINE))
    rules = [
        f".{name}{{fill:{colour}}}.branches .{name}{{stroke:{colour}}}"
        for name, colour in re.findall(r"\.(\w+) \{ --class: (#\w+)", tokens)
    ]
    for rule in re.findall(r"^\.(?:tree|dots|specks|spread|axis|mean)\b[^:{]*\{.*\}$", charts, re.MULTILINE):
        rules.append(
            re.sub(
                r"var\(--([\w-]+)\)",
                lambda found: values[found[1]],
                rule.replace("stroke: var(--class);", ""),
            )
        )
    if with_font:
        font = base64.b64encode((static / "vendor/inter/inter.woff2").read_bytes()).decode()
        rules.append(
            f"@font-face{{font-family:Inter;font-weight:400 750;src:url(data:font/woff2;base64,{font})}}"
        )
    return Markup("\n".join([f"text{{font-family:{values['font']}}}", *rules]))
