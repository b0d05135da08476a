"""What must hold in every template, stylesheet and script."""

import re

import pytest

from wakagi.web.core.urls import ASSETS


def matches(files, pattern):
    return [
        (path.name, found)
        for path in ASSETS.glob(files)
        for found in re.findall(pattern, path.read_text("utf-8"))
    ]


def test_every_form_has_a_method_and_posts_if_htmx_would():
    """Otherwise a form that is sent before the scripts load puts its fields in the address."""
    forms = matches("templates/**/*.html", r"<form\b[^>]*>")
    wanted = {True: ' method="post"', False: " method="}
    assert forms
    assert [(name, form) for name, form in forms if wanted["hx-post" in form] not in form] == []


@pytest.mark.parametrize("name", ["mask", "user-select", "print-color-adjust"])
def test_properties_that_the_oldest_browsers_know_only_with_a_prefix_have_it(name):
    rules = matches("static/**/*.css", rf"[^{{}}]*[ ;{{]{name}:[^{{}}]*")
    assert [(file, rule) for file, rule in rules if f"-webkit-{name}:" not in rule] == []
