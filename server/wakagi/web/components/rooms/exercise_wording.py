"""An exercise's questions and answers, in the reader's language."""

from wakagi.charts.figures import figure, percent
from wakagi.classroom.homework.exercise import Exercise
from wakagi.classroom.homework.records import Question, Try
from wakagi.classroom.slips import SLIPS
from wakagi.messages import Message
from wakagi.tree.rules import Criterion
from wakagi.tree.splits import Cut, Grouping, Split
from wakagi.web.core.labels import Labels

_IMPURITY: dict[Criterion, Message] = {
    "gini": Message("What is the Gini impurity of all the rows?"),
    "entropy": Message("What is the entropy of all the rows, in bits?"),
    "error": Message("What is the error rate of all the rows, if the commonest class is predicted?"),
    "variance": Message("What is the variance of “%(target)s” over all the rows?"),
}
_GAIN: dict[Criterion, Message] = {
    "gini": Message("Split the rows by “%(split)s”. What is the Gini gain?"),
    "entropy": Message("Split the rows by “%(split)s”. What is the information gain?"),
    "error": Message("Split the rows by “%(split)s”. What is the drop in the error rate?"),
    "variance": Message("Split the rows by “%(split)s”. What is the drop in variance?"),
}


class ExerciseWording:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.bench = exercise, exercise.bench
        self.labels = Labels(exercise.sheet.state.sample)

    def split(self, split: Split) -> str:
        first = self.labels.condition(self.bench, split, 0)
        return first if isinstance(split, Cut) else f"{first} | {self.labels.branch(self.bench, split, 1)}"

    def question(self, question: Question) -> str:
        exercise, labels = self.exercise, self.labels
        match question:
            case "impurity":
                target = labels.column(self.bench.target.name)
                return labels.phrase(_IMPURITY[exercise.criterion].text, target=target)
            case "gain":
                return labels.phrase(_GAIN[exercise.criterion].text, split=self.split(exercise.split))
            case "best_split":
                return labels.phrase("Which split of all the rows gains most?")
            case "predict":
                return labels.phrase("What does this tree predict for the new row?")
        if exercise.classes:
            return labels.phrase("What is this tree’s accuracy on your rows?")
        return labels.phrase("What is this tree’s root mean squared error (RMSE) on your rows?")

    def answer(self, question: Question) -> str:
        """The right answer."""
        exercise = self.exercise
        if question == "best_split":
            return self.split(exercise.best)
        if question == "predict":
            return self.labels.prediction(self.bench, exercise.leaf.prediction)
        value = exercise.key(question)[0]
        return percent(value) if question == "accuracy" and exercise.classes else figure(value)

    def given(self, made: Try) -> str:
        """A student's answer."""
        if isinstance(made.answer, Cut | Grouping):
            return self.split(made.answer)
        return made.typed or self.labels.prediction(self.bench, made.answer)

    def remark(self, made: Try) -> str:
        return self.labels.say(SLIPS[made.slip].remark) if made.slip else self.labels.phrase("That is right.")
