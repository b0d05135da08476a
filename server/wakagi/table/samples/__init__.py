"""The data sets that ship with Wakagi. Their credits are in CREDITS.md."""

from importlib.resources import files

from wakagi.errors import UserError
from wakagi.messages import Message
from wakagi.table.column import Role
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
    "animals",
    "health_check",
)
# Made up for a lesson, and not offered on the home page.
LESSON_SAMPLES = ("homework",)
SHORT_NAMES = {"moons": "moons_noise025"}
# The columns that are not variables.
_ROLES: dict[str, dict[str, Role]] = {"animals": {"animal": "row_name", "kind": "group"}}


def read_sample(name: str) -> Table:
    if name not in SAMPLES + LESSON_SAMPLES:
        raise UserError(Message("There is no such sample. The samples are %(names)s.", names=list(SAMPLES)))
    table = read_table(files(__package__).joinpath(f"{name}.csv").read_text("utf-8"))
    roles = _ROLES.get(name, {})
    return Table.of([each.with_role(roles.get(each.name, each.role)) for each in table.columns]).in_use()
