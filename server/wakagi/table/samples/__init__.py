"""The data sets that ship with Wakagi. Their credits are in CREDITS.md."""

from importlib.resources import files

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.model import Table
from wakagi.table.reading import read_table

SAMPLES = (
    "iris",
    "penguins",
    "wine",
    "titanic",
    "play_tennis",
    "cars",
    "moons_noise025",
    "moons_noise030",
    "xor",
)
# Made up for a lesson, and not offered on the home page.
LESSON_SAMPLES = ("homework",)
SHORT_NAMES = {"moons": "moons_noise025"}


def read_sample(name: str) -> Table:
    if name not in SAMPLES + LESSON_SAMPLES:
        raise UserError(Message("There is no such sample. The samples are %(names)s.", names=list(SAMPLES)))
    return read_table(files(__package__).joinpath(f"{name}.csv").read_text("utf-8")).in_use()
