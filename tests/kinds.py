"""A class's table with a column of every kind and role."""

import csv
import io
import random
from datetime import datetime, timedelta

LEVELS = ["under 1 hour", "1-2 hours", "2-3 hours", "3-4 hours", "over 4 hours"]


def all_kinds(*, blanks=True):
    draw, file = random.Random(1), io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["name", "class", "day", "sent", "lap", "phone", "apps", "score", "sleep", "tired"])
    for row in range(90):
        day = datetime(2026, 4, 1) + timedelta(days=draw.randrange(60))
        sent = datetime(2027, 1, 12) + timedelta(minutes=draw.randrange(3000))
        lap, level = draw.randrange(300, 420), draw.randrange(5)
        cells = [
            f"{day:%d/%m/%Y}",
            f"{sent:%Y/%m/%d %H:%M}",
            f"{lap // 60}:{lap % 60:02}",
            LEVELS[level],
            ", ".join(draw.sample(["games", "music", "video"], draw.randint(1, 3))),
            f"{draw.randrange(11)}.00 / 10",
            draw.choice([6, 7, 8, 7 + draw.random()]),
        ]
        if blanks:
            cells = ["" if draw.random() < 0.06 else cell for cell in cells]
            if row == 7:
                cells[0] = cells[-1] = "absent"
        tired = level + (lap - 360) / 40 + draw.gauss(0, 2) > 2
        writer.writerow([f"Pupil-{row + 1:02}", draw.choice("ABC"), *cells, "yes" if tired else "no"])
    return file.getvalue().encode()


def open_all_kinds(api):
    """Its rows are named by `name`, and grouped by `class`."""
    session = api.open(all_kinds()).do("set_column", column="name", role="row_name")
    session.do("set_column", column="score", blank_values=["-99"])
    return session.do("set_column", column="class", role="group")
