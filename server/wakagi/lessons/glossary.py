"""Each term, with its meaning in one line."""

from wakagi.messages import Message

TERMS: dict[str, tuple[Message, Message]] = {
    "tree": (Message("decision tree"), Message("A chain of questions that leads each row to a prediction.")),
    "row": (Message("row"), Message("One thing that was observed, such as one flower or one passenger.")),
    "variable": (
        Message("variable"),
        Message("A column that the tree may ask about. It holds numbers or categories."),
    ),
    "target": (Message("target"), Message("The column that the tree predicts.")),
    "class": (Message("class"), Message("One of the values of a target that is not a quantity.")),
    "node": (
        Message("node"),
        Message("One box of the tree, with the rows that reach it. The top one is the root."),
    ),
    "leaf": (
        Message("leaf"),
        Message("A node with no question. It predicts its commonest class, or its mean."),
    ),
    "split": (Message("split"), Message("A question that divides a node’s rows among its children.")),
    "threshold": (
        Message("threshold"),
        Message("The value at which a number is cut: less goes left, the rest go right."),
    ),
    "blank": (Message("blank"), Message("A missing value. It goes to whichever side gains more.")),
    "depth": (Message("depth"), Message("How many questions lie between the root and a node.")),
    "impurity": (
        Message("impurity"),
        Message("How mixed a node is. It is 0 when every row has the same target."),
    ),
    "gini": (
        Message("Gini impurity"),
        Message("The chance that two rows drawn from a node, with replacement, differ in class."),
    ),
    "entropy": (Message("entropy"), Message("How uncertain a row’s class is, in bits: −Σ p log₂ p.")),
    "error": (Message("error rate"), Message("The share of the rows that are predicted wrongly.")),
    "variance": (Message("variance"), Message("The mean squared distance of the values from their mean.")),
    "gain": (
        Message("gain"),
        Message("How far a split lowers impurity, each child counting by its share of the rows."),
    ),
    "gain_ratio": (
        Message("gain ratio"),
        Message("Information gain divided by the entropy of the branch sizes."),
    ),
    "accuracy": (Message("accuracy"), Message("The share of the rows that are predicted rightly.")),
    "rmse": (
        Message("RMSE"),
        Message("The square root of the mean squared error: the size of a typical miss."),
    ),
    "training": (Message("Training rows"), Message("The rows that the tree is grown from.")),
    "test": (Message("Test rows"), Message("Rows kept from the tree, to show how it does on new ones.")),
    "confusion": (
        Message("Confusion matrix"),
        Message("A table that counts the rows by actual and by predicted class."),
    ),
    "overfitting": (
        Message("overfitting"),
        Message("Learning the training rows’ accidents, and so doing worse on new rows."),
    ),
    "underfitting": (Message("underfitting"), Message("Being too simple to follow even the real pattern.")),
    "validation": (
        Message("cross-validation"),
        Message("Testing on each part of the rows in turn, after training on the rest."),
    ),
    "pruning": (Message("Pruning"), Message("Cutting back the branches that add little.")),
    "greedy": (Message("greedy"), Message("Taking the best step now, without looking ahead.")),
    "importance": (Message("Importance"), Message("A variable’s share of all the gain, weighted by rows.")),
    "forest": (
        Message("random forest"),
        Message("Many trees, each grown on its own random rows and variables, that vote."),
    ),
    "oob": (
        Message("Out of bag"),
        Message("The rows that a tree did not draw, which can therefore test it."),
    ),
}
