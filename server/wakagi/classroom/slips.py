"""The mistakes that the checker can name. Stored answers refer to them, so a name must never change."""

from typing import Literal, NamedTuple, TypeAlias

from wakagi.messages import Message

Slip: TypeAlias = Literal[
    "other",
    "no_one_minus",
    "one_fewer",
    "standard_deviation",
    "sum_of_squares",
    "natural_log",
    "log_ten",
    "no_minus",
    "equal_weights",
    "no_weights",
    "impurity_after",
    "reversed",
    "carried",
    "on_a_value",
    "other_cut",
    "other_variable",
    "weak_split",
    "other_leaf",
    "no_leaf",
    "error_rate",
    "count",
    "no_root",
    "no_squares",
]


class SlipTexts(NamedTuple):
    remark: Message  # to the student
    report: Message  # to the teacher


SLIPS: dict[Slip, SlipTexts] = {
    "other": SlipTexts(
        Message("Not quite. Check each step, and round only at the end."),
        Message("The answer was wrong in some other way."),
    ),
    "no_one_minus": SlipTexts(
        Message("That is the part to subtract: you have left out the “1 −”."),
        Message("The “1 −” was left out."),
    ),
    "one_fewer": SlipTexts(
        Message("Divide by the number of rows, not by one fewer."),
        Message("The sum was divided by one fewer than the number of rows."),
    ),
    "standard_deviation": SlipTexts(
        Message("That is the standard deviation. The variance is its square."),
        Message("The standard deviation was given instead of the variance."),
    ),
    "sum_of_squares": SlipTexts(
        Message("That is the sum of squares. Divide it by the number of rows."),
        Message("The sum of squares was not divided by the number of rows."),
    ),
    "natural_log": SlipTexts(
        Message("That is what the natural logarithm gives. Use log₂."),
        Message("The natural logarithm was used instead of log₂."),
    ),
    "log_ten": SlipTexts(
        Message("That is what log₁₀ gives. Use log₂."),
        Message("The logarithm to base 10 was used instead of log₂."),
    ),
    "no_minus": SlipTexts(
        Message("The size is right, but you have left out the minus sign in front of the sum."),
        Message("The minus sign in front of the sum was left out."),
    ),
    "equal_weights": SlipTexts(
        Message("You averaged the children equally. Weight each by its share of the rows."),
        Message("The two sides were averaged equally, not weighted by their sizes."),
    ),
    "no_weights": SlipTexts(
        Message(
            "You subtracted the children’s impurities as they are. First weight each by its share of "
            "the rows."
        ),
        Message("The two sides were subtracted without being weighted by their sizes."),
    ),
    "impurity_after": SlipTexts(
        Message("That is the impurity left after the split. Subtract it from the parent’s."),
        Message("The impurity after the split was given instead of the gain."),
    ),
    "reversed": SlipTexts(
        Message("Subtract the children from the parent, not the other way round."),
        Message("The subtraction was the wrong way round."),
    ),
    "carried": SlipTexts(
        Message("This follows from your figures above, so correct those first."),
        Message("An earlier mistake was carried into this answer."),
    ),
    "on_a_value": SlipTexts(
        Message("A row that equals the threshold is not below it. Cut between two values."),
        Message("A row that equals the threshold was counted as below it."),
    ),
    "other_cut": SlipTexts(
        Message("That is the right variable, but another split of it gains more."),
        Message("The variable was right, but another split of it gains more."),
    ),
    "other_variable": SlipTexts(
        Message("That is the best split of this variable, but the other variable does better."),
        Message("The best split of the weaker variable was chosen."),
    ),
    "weak_split": SlipTexts(
        Message("Other splits gain more. Sort the rows by each variable, and compare the splits."),
        Message("The split was not the best of either variable."),
    ),
    "other_leaf": SlipTexts(
        Message("That is what another leaf predicts. Check which way the row goes at each question."),
        Message("The row was sent down the wrong branch."),
    ),
    "no_leaf": SlipTexts(
        Message("No leaf of this tree predicts that. Follow the row down from the top."),
        Message("The answer was not the prediction of any leaf."),
    ),
    "error_rate": SlipTexts(
        Message("That is the share that the tree gets wrong. Accuracy is the share that it gets right."),
        Message("The error rate was given instead of the accuracy."),
    ),
    "count": SlipTexts(
        Message("That is a number of rows. Divide it by the number of all the rows."),
        Message("A number of rows was given instead of a share."),
    ),
    "no_root": SlipTexts(
        Message("That is the mean squared error. Take its square root."),
        Message("The square root was not taken."),
    ),
    "no_squares": SlipTexts(
        Message("That is the mean size of the errors. Square them first, and take the root at the end."),
        Message("The errors were averaged without being squared."),
    ),
}
