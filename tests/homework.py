"""A student who does their homework through the API, working the answers out by brute force."""

from tests import by_hand


def right_answers(homework):
    questions = {question["id"]: question for question in homework["questions"]}
    tree = {node["id"]: node["split"] for node in questions["predict"]["tree"]}
    new_row = [questions["predict"]["row"][name] for name in homework["columns"][:-1]]
    return by_hand.answers(homework["rows"], homework["columns"], tree, new_row, homework["criterion"])


def wrong_answers(homework):
    right, rows = right_answers(homework), homework["rows"]
    wrong = dict.fromkeys(right, -7)
    if homework["criterion"] != "variance":
        wrong["predict"] = next(row[-1] for row in rows if row[-1] != right["predict"])
    return wrong | {"best_split": by_hand.ranked(rows, homework["columns"], homework["criterion"])[-1][0]}


def answer(student, question, given):
    return student.request("POST", f"/homework/{question}", json={"answer": given})


def finish(student):
    for question, given in right_answers(student.get("/homework")).items():
        assert answer(student, question, given).json()["right"]
