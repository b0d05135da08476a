import io
import zipfile

import openpyxl
import pytest
from starlette.testclient import TestClient

from tests.api import TRAPS, Api, Session
from tests.pages import HTMX, act, paste, text_of
from wakagi.settings import ServerSettings
from wakagi.web.app import create_app


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def names(session):
    return [column["name"] for column in session.document["table"]["columns"]]


def test_the_reading_options_reach_the_reader(api):
    text = "点数;合否\n1;否\n2;否\n8;合\n"
    assert names(api.open(text.encode("euc_jp"), encoding="euc_jp", separator=";")) == ["点数", "合否"]
    assert api.open(text=text, header_row=0).document["table"]["rows"] == 4
    assert api.open(text=text, target="点数", task="regression").document["table"]["task"] == "regression"


def test_a_workbook_is_read_in_a_job_and_another_sheet_needs_no_second_upload(api, new_browser):
    book = workbook(first=[["a", "b"], [1, "x"], [2, "y"]], second=[["c", "d"], [3, "x"], [4, "y"]])
    assert names(api.open(book, sheet="second")) == ["c", "d"]
    browser = new_browser()
    reply = browser.post("/tables", files={"file": ("Period 3.xlsx", book)}, headers=HTMX)
    assert (reply.headers["content-type"].startswith("text/event-stream"), "<progress" in reply.text) == (
        True,
        True,
    )
    path = reply.text.split('href="')[1].split("/table")[0]
    assert 'data-name="c"' in browser.post(path + "/reading", data={"sheet": "second"}, headers=HTMX).text
    assert 'data-name="a"' in act(browser, path + "/table", "undo").text
    assert "Period 3" in browser.get("/").text


def test_pasted_text_can_be_read_again_and_choices_add_up(new_browser):
    browser = new_browser()
    path = paste(browser, "size;kind\n1,5;a\n2,5;b\n3,5;b")
    assert "4 rows · 2 columns" in text_of(
        browser.post(path + "/reading", data={"header_row": 0}, headers=HTMX)
    )
    assert "4 rows · 1 column" in text_of(
        browser.post(path + "/reading", data={"separator": "\t"}, headers=HTMX)
    )


def test_a_paste_of_several_megabytes_is_read(api):
    rows = 150_000
    text = "x,y\n" + "".join(f"{row * 7 % 1000}.5,{'AB'[row % 2]}\n" for row in range(rows))
    assert api.open(text=text).document["table"]["rows"] == rows


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({}, "no table here"),
        ({"text": "a,b\n1,2\n3,4,5,6\n7,8\n9,1"}, "3"),
        ({"sample": "mushrooms"}, "no such sample"),
        ({"sample": "iris", "text": "a,b"}, "only one"),
        ({"sample": "iris", "target": "colour"}, "no column named"),
        ({"text": "a,b\n1,2", "separator": ":"}, "must be one of"),
    ],
)
def test_a_bad_upload_is_explained(api, form, words):
    response = api.post(**form)
    assert (response.status_code, words in response.json()["detail"]) == (422, True), response.text


def test_an_upload_past_a_limit_is_refused_with_the_limit_named(tmp_path):
    settings = ServerSettings(database=f"sqlite:///{tmp_path}/wakagi.sqlite", max_upload_mb=1, max_rows=10)
    with TestClient(create_app(settings)) as client:
        big = b"x,y\n" + b"1,a\n" * 400_000
        multipart = (
            b'--b\r\nContent-Disposition: form-data; name="file"; filename="t"\r\n\r\n' + big + b"\r\n--b--"
        )
        unsized = client.post(
            "/api/sessions",
            content=iter([multipart]),
            headers={"Content-Type": "multipart/form-data; boundary=b"},
        )
        for response, limit in (
            (Api(client).post(big), "1 MB"),
            (Api(client).post(b"1,2\n" * 3_000_000), "1 MB"),
            (client.post("/api/rooms/join", content=b" " * 9_000_000), "8 MB"),
            (client.post("/api/rooms/join", content=iter([b" " * 9_000_000])), "8 MB"),
            (unsized, "1 MB"),
            (Api(client).post(big[:400]), "10"),
        ):
            assert (response.status_code, limit in response.json()["detail"]) == (413, True), response.text
        page = client.post("/tables", files={"file": ("t.csv", big)}, headers=HTMX)
        assert (page.status_code, "limit of 1 MB" in text_of(page)) == (413, True)


def test_a_workbook_with_one_far_away_cell_is_refused_and_the_server_goes_on(api):
    source, file = zipfile.ZipFile(io.BytesIO(workbook(only=[["a", "b"], [1, 2]]))), io.BytesIO()
    with zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            far = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
            target.writestr(name, source.read(name).replace(b"</sheetData>", far))
    assert api.post(file.getvalue()).status_code == 413
    assert api.post(workbook(only=[["a", "b"], [1, 2]])).status_code == 201


def test_a_workbooks_hidden_rows_come_back_with_the_button_and_its_hidden_column_does_not(new_browser):
    browser, file = new_browser(), ("hidden.xlsx", (TRAPS / "hidden.xlsx").read_bytes())
    reply = browser.post("/tables", files={"file": file}, headers=HTMX)
    path = reply.text.split('href="')[1].split("/table")[0]
    assert "10 rows" in text_of(browser.get(path + "/table"))
    browser.post(path + "/reading", data={"remedy": '{"keep_hidden_rows": true}'}, headers=HTMX)
    page = text_of(browser.get(path + "/table"))
    assert "12 rows" in page
    assert "Not in use: health" in page


def test_a_table_sent_before_the_scripts_load_is_read(new_browser):
    reply = new_browser().post("/tables", data={"text": "x,y\n1,quince\n2,fig\n"}, follow_redirects=True)
    assert "quince" in reply.text


@pytest.mark.parametrize(
    ("code", "words"), [("ja", ["いいえ", "はい"]), ("de", ["ja", "nein"]), ("en", ["no", "yes"])]
)
def test_tick_columns_are_in_a_pages_language_and_in_english_for_a_script(api, new_browser, code, words):
    def ticks_in(rows):
        return sorted({row[0] for row in rows.json()["rows"]})

    text, speaking = "アプリ\t眠い\na;b;\tx\nb;\ty\na;\tx\nb;a;\ty\n", {"Accept-Language": code}
    assert (
        ticks_in(api.client.get("/api/sessions/" + paste(new_browser(**speaking), text)[3:] + "/rows"))
        == words
    )
    scripted = Session(
        api.client, api.client.post("/api/sessions", data={"text": text}, headers=speaking).json()
    )
    assert ticks_in(scripted.request("GET", "/rows")) == ["no", "yes"]
