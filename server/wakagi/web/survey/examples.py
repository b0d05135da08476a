"""Ready-made surveys. They ask nothing that anyone would mind classmates knowing."""

from dataclasses import dataclass

from wakagi.classroom.questions import QuestionKind
from wakagi.messages import Message


@dataclass(frozen=True, slots=True)
class ExampleQuestion:
    text: Message
    name: Message
    kind: QuestionKind
    options: tuple[Message, ...] = ()
    most: int | None = None  # of a number, which starts at 0


@dataclass(frozen=True, slots=True)
class Example:
    title: Message
    questions: tuple[ExampleQuestion, ...]  # the last is the one to predict


_HOW_OFTEN = (Message("never"), Message("sometimes"), Message("often"))
_NO_OR_YES = (Message("no"), Message("yes"))

EXAMPLES = {
    "sleep": Example(
        Message("Who is sleepy today?"),
        (
            ExampleQuestion(
                Message("How many hours did you sleep last night?"),
                Message("hours of sleep"),
                "number",
                most=16,
            ),
            ExampleQuestion(
                Message("How often do you look at a screen in bed?"),
                Message("screen in bed"),
                "ordered",
                _HOW_OFTEN,
            ),
            ExampleQuestion(
                Message("What did you do yesterday evening?"),
                Message("evening"),
                "ticks",
                (Message("videos"), Message("games"), Message("studying")),
            ),
            ExampleQuestion(Message("Are you sleepy now?"), Message("sleepy"), "category", _NO_OR_YES),
        ),
    ),
    "pets": Example(
        Message("Cats or dogs?"),
        (
            ExampleQuestion(
                Message("How many hours do you spend outdoors on a free day?"),
                Message("hours outdoors"),
                "number",
                most=24,
            ),
            ExampleQuestion(
                Message("How often do you go for a walk?"), Message("walks"), "ordered", _HOW_OFTEN
            ),
            ExampleQuestion(
                Message("Which of these do you enjoy?"),
                Message("enjoys"),
                "ticks",
                (Message("sport"), Message("books"), Message("games")),
            ),
            ExampleQuestion(
                Message("Which do you like better?"),
                Message("cats or dogs"),
                "category",
                (Message("cats"), Message("dogs")),
            ),
        ),
    ),
    "seasons": Example(
        Message("Summer or winter?"),
        (
            ExampleQuestion(
                Message("Which temperature outside feels best to you, in °C?"),
                Message("best temperature"),
                "number",
                most=40,
            ),
            ExampleQuestion(
                Message("How often do you eat ice cream?"), Message("ice cream"), "ordered", _HOW_OFTEN
            ),
            ExampleQuestion(
                Message("Where would you rather go?"),
                Message("sea or mountains"),
                "category",
                (Message("the sea"), Message("the mountains")),
            ),
            ExampleQuestion(
                Message("Which do you like better?"),
                Message("summer or winter"),
                "category",
                (Message("summer"), Message("winter")),
            ),
        ),
    ),
}
