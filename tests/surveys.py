"""A survey as a script would run it."""

from tests.api import Room

QUESTIONS = [
    {"name": "sleep", "text": "How long did you sleep?", "kind": "number", "min": 0, "max": 16},
    {"name": "phone", "kind": "ordered", "options": ["never", "sometimes", "often"]},
    {"name": "apps", "kind": "ticks", "options": ["video", "games"]},
    {"name": "sleepy", "kind": "category", "options": ["no", "yes"]},
]


def answers_of(seat):
    """Answers that differ for every seat. Whoever slept under six hours is sleepy."""
    sleep = 4 + (seat * 0.625) % 4 + seat / 1000
    phone, apps = QUESTIONS[1]["options"][seat % 3], QUESTIONS[2]["options"][: seat % 4]
    return {"sleep": sleep, "phone": phone, "apps": apps, "sleepy": "yes" if sleep < 6 else "no"}


def send(student, answers):
    return student.request("POST", "/survey", json={"answers": answers})


class SurveyRoom(Room):
    def __init__(self, client, **fields):
        self.client = client
        response = client.post("/api/surveys", json={"questions": QUESTIONS, "target": "sleepy"} | fields)
        assert response.status_code == 201, response.text
        self.id, self.code, self.key = response.json().values()
        self.path, self.headers = f"/api/rooms/{self.id}", {"Authorization": f"Bearer {self.key}"}

    def answered_by(self, seats):
        students = [self.join(str(seat)) for seat in seats]
        for seat, student in zip(seats, students, strict=True):
            response = send(student, answers_of(seat))
            assert response.status_code == 204, response.text
        return students

    @property
    def rows(self):
        return self.get("/survey").json()["rows"]
