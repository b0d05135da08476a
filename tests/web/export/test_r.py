"""The R script, run by R itself."""

import json
import os
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")


def in_r(value):
    """Written by code points, so as not to depend on how the export quotes."""
    if isinstance(value, str):
        return f"intToUtf8(c({','.join(str(ord(char)) for char in value)}))"
    return "NA" if value is None else repr(value)


# Prints a vector as a line of JSON, with each text as its code points.
SHOW = """show <- function(values) cat("\\n[", paste(sapply(values, function(value)
  if (is.character(value)) paste0("[", toString(utf8ToInt(value)), "]") else sprintf("%.17g", value + 0)
), collapse = ","), "]")
"""


def run(script, folder):
    """What the script shows last."""
    (path := folder / "lab.R").write_text(SHOW + script, "utf-8")
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    done = subprocess.run(["Rscript", path], cwd=folder, capture_output=True, env=environment)
    assert done.returncode == 0, done.stderr.decode()
    values = json.loads(done.stdout.splitlines()[-1])
    return ["".join(map(chr, value)) if isinstance(value, list) else value for value in values]


def test_the_students_tree_predicts_the_table_and_new_rows_as_the_app_does(case, tmp_path):
    script = case.export("r").text.partition("\n# 3. ")[0]
    columns = ",\n".join(f"c({', '.join(in_r(row[name]) for row in case.new)})" for name in case.new[0])
    script += f"\nnew <- setNames(list2DF(list({columns})), names(data))\nshow(c(yours, predict_tree(new)))"
    assert run(script, tmp_path) == case.expected(case.own + case.new)


@pytest.mark.parametrize(("name", "language"), [("kinds", "ja"), ("numbers", "en")])
def test_it_runs_to_the_end_and_scores_the_tree_as_the_app_does(cases, name, language, tmp_path):
    evaluation = cases[name].session.get("/evaluation")
    scores = run(cases[name].export("r", language).text + "show(results[1, ])", tmp_path)
    assert scores == pytest.approx([evaluation[part]["score"] for part in ("train", "test")])
