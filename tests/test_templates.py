import re

from wakagi.web.rendering import ASSETS


def test_every_trigger_is_one_that_wires_its_control():
    heard = re.search(r"for \(const type of \[(.*?)\]", (ASSETS / "static/js/wiring.js").read_text("utf-8"))[
        1
    ]
    markup = "".join(path.read_text("utf-8") for path in (ASSETS / "templates").rglob("*.*"))
    triggers = {
        part.split()[0] for found in re.findall(r'hx-trigger="(.*?)"', markup) for part in found.split(",")
    }
    assert "change" in triggers
    assert triggers <= {"load", *re.findall(r"\w+", heard)}
    assert set(re.findall(r"hx-(get|post|put|patch|delete)=", markup)) == {"get", "post"}
