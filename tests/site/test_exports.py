"""The exports that need a library or a template of their own, written in the browser."""

import io

import openpyxl
import pytest

from tests.api import Api


@pytest.fixture(scope="module")
def export(started):
    session = Api(started.client()).open_private(sample="penguins").do("grow")
    return lambda format: session.request("GET", f"/export/{format}")


@pytest.mark.parametrize("format", ["ipynb", "r", "sql_table"])
def test_a_program_is_the_servers(export, api, format):
    on_server = api.open(sample="penguins").do("grow").request("GET", f"/export/{format}")
    assert export(format).text == on_server.text


def test_a_workbook_is_downloaded(tab):
    tab.sample("iris").click("#apply-button").settle().click("#more > summary").click("#export")
    with tab.page.expect_download() as download:
        tab("#export-formula").click(no_wait_after=True)
    sheet = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes())).active
    assert sheet["F2"].value == '=IF(AND(ISNUMBER(C2),C2<2.45),"setosa","versicolor")'
