from playwright.sync_api import expect


def type_rows(tab, *rows):
    for row in rows:
        for at, text in enumerate(row):
            tab.page.keyboard.type(text)
            tab.page.keyboard.press("Tab" if at + 1 < len(row) else "Enter")
    return tab.settle()


def paste_into(tab, selector, text):
    tab(selector).evaluate(
        """(cell, text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData('text/plain', text);
          cell.dispatchEvent(new ClipboardEvent('paste', {clipboardData, bubbles: true, cancelable: true}));
        }""",
        text,
    )
    return tab.settle()


def test_type_a_table_grow_change_one_label_and_undo(tab):
    tab.go().visit("Type in a table").click("#cell--1-0")
    marks = [("1", "5", "fail"), ("2", "4", "fail"), ("3", "9", "fail"), ("4", "6", "pass")]
    marks += [("5", "7", "pass"), ("6", "8", "pass"), ("7", "7.5", "pass")]
    type_rows(tab, ("study", "sleep", "result"), *marks).shows("7 rows · 3 columns")
    tab.visit("Start growing").apply().shows("study < 3.5?").shows("7 of 7 correct")

    tab.visit("Table", "link").click("#cell-2-2")
    type_rows(tab, ["pass"]).visit("Grow", "link").shows("6 of 7 correct")
    tab.shows("study < 3.5?", '[data-node="r"]').shows("best split changed", '[data-node="r"]')
    tab.click('[data-node="r"]').press("Regrow from here").shows("study < 2.5?").shows("7 of 7 correct")
    tab.press("Undo").press("Undo").shows("study < 3.5?").shows("7 of 7 correct")
    expect(tab(".outdated")).to_have_count(0)


def test_a_pasted_block_fills_cells_and_a_refused_entry_stays_to_be_corrected(tab):
    tab.paste("x,y\n1,a\n2,b")
    paste_into(tab, "#cell-1-0", "5\tb\tnote\n6\tc\t\n").shows("3 rows · 3 columns")
    expect(tab("#cell-2-1")).to_have_value("c")
    tab.press("Undo").shows("2 rows · 2 columns").click("#cell-0-0")
    type_rows(tab, ["lots"]).shows("“lots” is not a number", "#messages")
    expect(tab("#cell-0-0")).to_have_value("lots")
    tab.keys("ArrowUp", "Escape")
    expect(tab("#cell-0-0")).to_have_value("1")


def test_rows_and_columns_change_from_their_menus_and_arrows_turn_the_page(tab):
    tab.sample("iris").visit("Table", "link")
    tab.menu("column-menu-1", "Stop using this column").shows("not in use", "#column-1")
    tab.menu("column-menu-0", "Read it as categories").shows("35 categories", "#column-0")
    tab.menu("column-menu-0", "Delete this column").click("#row-0 summary").press("Delete this row")
    tab.shows("149 rows · 4 columns").click("#cell-39-1").keys("ArrowDown")
    expect(tab("#cell-40-1")).to_be_focused()


def test_enter_that_confirms_a_composition_does_not_leave_the_cell(tab):
    tab.paste("x,y\n1,a\n2,b").click("#cell-0-1")
    input_method = tab.page.context.new_cdp_session(tab.page)
    input_method.send("Input.imeSetComposition", {"text": "ごうかく", "selectionStart": 4, "selectionEnd": 4})
    tab.keys("Enter")
    expect(tab("#cell-0-1")).to_be_focused()
    input_method.send("Input.insertText", {"text": "合格"})
    tab.keys("Enter").page.reload()
    expect(tab("#cell-0-1")).to_have_value("合格")


def test_the_reading_can_be_changed_with_no_second_upload(tab):
    tab.upload("氏名;点数;合否\n青木;1,5;否\n井上;2,5;否\n上田;8,5;合\n江藤;9,5;合\n".encode("cp932"))
    expect(tab("#read-encoding")).to_have_value("cp932")
    tab("#read-separator").select_option("\t")
    tab.shows("1 column").press("Undo").shows("3 columns")
    expect(tab("#read-separator")).to_have_value(";")
    tab.click("#file-lines summary").click("#mark-1-data")
    tab.shows("5 rows").press("Undo").shows("4 rows").press("Use anyway")
    expect(tab(".badge.off")).to_have_count(0)


def test_a_big_file_shows_progress_and_opens(tab):
    rows = "".join(f"{row % 977}.5,{row % 313},{'AB'[row % 2]}\n" for row in range(60_000))
    tab.go()("#file").set_input_files(
        {"name": "big.csv", "mimeType": "text/csv", "buffer": f"a,b,y\n{rows}".encode()}
    )
    expect(tab("progress")).to_be_visible()
    tab.shows("60,000 rows")


def test_the_files_lines_are_open_when_one_was_left_out_and_a_click_keeps_it(tab):
    tab.paste("x,y\n1,a\n2,b")
    expect(tab("#mark-1-names")).to_be_hidden()
    tab.paste("Survey\ntown,n\nAyr,1\nEly,2\nTotal,3").shows("2 rows · 2 columns")
    tab.click("#mark-5-data").shows("3 rows · 2 columns")
    expect(tab("#mark-5-data")).to_have_attribute("aria-pressed", "true")
    expect(tab("#cell-2-0")).to_be_in_viewport()


def test_after_a_refused_file_the_button_reads_the_text(tab):
    tab.go()("#text").fill("x,y\n1,a\n2,b")
    tab("#file").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n"})
    tab.shows("This is a picture").visit("Read this table").shows("2 rows · 2 columns")


def test_a_click_on_the_title_renames_the_tree(tab):
    tab.paste("x,y\n1,a\n2,b").visit("Start growing").click("#version")
    tab("#new-title").fill("Class 2B")
    tab("#new-title").press("Enter")
    tab.shows("Class 2B", "#version")
    expect(tab("#new-title")).to_be_hidden()
