"""The exports, cards and practice questions, which must be the same in the browser as on a server."""

import io
import re

import openpyxl
import pytest

from tests.api import Api


def labelled_tree(api):
    session = api.open(sample="penguins").configure(test_share=0.25, costs={"Chinstrap": 3}).do("grow")
    return session.do("label", node=session.leaves[0]["id"], **{"class": "Gentoo"})


@pytest.fixture(scope="module")
def in_browser(started):
    return labelled_tree(Api(started.client()))


@pytest.mark.parametrize(
    "format", ["csv", "rules", "formula_text", "python", "sql_table", "ipynb", "r", "sklearn"]
)
@pytest.mark.thorough
def test_an_export_is_the_servers(in_browser, api, format):
    def exported(session):
        return session.request("GET", f"/export/{format}").raise_for_status().text

    assert exported(in_browser) == exported(labelled_tree(api))


@pytest.mark.parametrize(
    "address",
    [
        "worksheet?view=cards",
        "worksheet?view=questions",
        "worksheet?view=key",
        "practice?seed=7",
        'practice?seed=7&tried=[{"question":"gain","answer":"0.9"},{"question":"gain","answer":"0.8"}]',
    ],
)
@pytest.mark.thorough
def test_a_page_says_what_the_servers_says(in_browser, api, address):
    def said(session):
        page = session.client.get(f"/s/{session.id}/{address}").raise_for_status().text
        return re.sub(r"<[^>]*>", " ", page[page.index("<main") : page.index("</main>")]).split()

    assert said(in_browser) == said(labelled_tree(api))


@pytest.mark.thorough
def test_a_workbook_is_downloaded(tab):
    tab.sample("iris").click("#apply-button").settle().click("#more > summary").click("#export")
    with tab.page.expect_download() as download:
        tab("#export-formula").click(no_wait_after=True)
    sheet = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes())).active
    assert sheet["F2"].value == '=IF(AND(ISNUMBER(C2),C2<2.45),"setosa","versicolor")'
