"""The pages' own routes as htmx would call them."""

import html
import json
import re

HTMX = {"HX-Request": "true", "HX-Request-Type": "partial"}


def paste(browser, text, shared=True):
    """The path of the new session."""
    response = browser.post("/tables", data={"text": text}, headers=HTMX)
    assert response.status_code == 200, response.text
    path = re.search(r'href="(/s/\w+)/table"', response.text)[1]
    if shared:
        browser.post(path + "/share", data={"shared": True})
    return path


def open_sample(browser, name="iris"):
    return browser.post("/samples", data={"sample": name}).headers["location"]


def act(browser, path, type, headers=None, **fields):
    return browser.post(
        path, data={"command": json.dumps({"type": type, **fields})}, headers=HTMX | (headers or {})
    )


def resume_key(browser, path, **form):
    return re.search(r"/resume#([\w-]+)", browser.post(path + "/resume-link", data=form, headers=HTMX).text)[
        1
    ]


def holding(browser, key):
    """Gives the browser the right that an API key has."""
    assert browser.post("/resume", data={"key": key}).status_code == 200
    return browser


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def tables_of(response):
    """The cells of each table that is folded away under a chart, its headings first."""
    return [
        [
            [
                html.unescape(cell).replace("\xa0", " ")
                for cell in re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", line)
            ]
            for line in re.findall(r"<tr\b.*?</tr>", table)
        ]
        for table in re.findall(r'<details class="numbers">.*?</details>', response.text, re.DOTALL)
    ]
