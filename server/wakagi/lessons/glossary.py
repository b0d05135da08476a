"""The terms on the screens, each with its meaning."""

import unicodedata
from typing import NamedTuple

from wakagi.i18n import language
from wakagi.messages import Message

# The catalogues' context for the spelling that a term is sorted by: in Japanese, its reading in hiragana.
READING = "glossary reading"
_FULL_SIZE_KANA = str.maketrans("ぁぃぅぇぉっゃゅょ", "あいうえおつやゆよ")


class Term(NamedTuple):
    word: Message
    meaning: Message


def sorted_terms() -> list[Term]:
    """As a dictionary in the reader's language has them: case, accents and voicing marks do not count."""

    def letters(term: Term) -> str:
        reading = str(language().translations.pgettext(READING, term.word.text))
        plain = unicodedata.normalize("NFKD", reading).casefold().translate(_FULL_SIZE_KANA)
        return "".join(filter(str.isalnum, plain))

    return sorted(TERMS.values(), key=letters)


TERMS = {
    "tree": Term(
        Message("decision tree"), Message("A series of questions that leads each row to a prediction.")
    ),
    "row": Term(
        Message("row"),
        Message("One line of the table. It describes one thing, such as a flower or a passenger."),
    ),
    "variable": Term(
        Message("variable"), Message("A column that the tree may ask about. It holds numbers or categories.")
    ),
    "category": Term(
        Message("category"),
        Message("One of the values of a variable that is not a quantity, such as sunny or rainy."),
    ),
    "target": Term(Message("target"), Message("The column that the tree predicts.")),
    "class": Term(
        Message("class"),
        Message("One of the answers that a classification tree can predict, such as a species."),
    ),
    "classification": Term(Message("classification tree"), Message("A decision tree that predicts a class.")),
    "regression": Term(
        Message("regression tree"),
        Message("A decision tree that predicts a number. Each leaf predicts the mean of its rows."),
    ),
    "node": Term(
        Message("node"),
        Message(
            "One box of the tree, with the rows that reach it. The nodes directly below it are its children."
        ),
    ),
    "root": Term(
        Message("root"), Message("The node at the top of the tree. It holds all the training rows.")
    ),
    "branch": Term(
        Message("branch"),
        Message(
            "The path from a node to one of its children. There is one for each answer to the node’s "
            "question."
        ),
    ),
    "leaf": Term(
        Message("leaf"),
        Message("A node with no question. It predicts the most common class among its rows, or their mean."),
    ),
    "split": Term(Message("split"), Message("A question that divides a node’s rows among its children.")),
    "threshold": Term(
        Message("threshold"),
        Message(
            "The value at which a split cuts a number variable. Rows below it go left, and the others go "
            "right."
        ),
    ),
    "candidate": Term(
        Message("candidate"),
        Message("One of the splits that are compared when the best split of a node is chosen."),
    ),
    "blank": Term(
        Message("blank"),
        Message("A missing value. Rows with a blank go to the side that gives the higher gain."),
    ),
    "depth": Term(
        Message("depth"),
        Message(
            "The number of questions between the root and a node. A tree’s depth is that of its deepest leaf."
        ),
    ),
    "impurity": Term(
        Message("impurity"),
        Message(
            "A measure of how mixed a node is. It is 0 when all its rows have the same value of the target."
        ),
    ),
    "pure": Term(
        Message("pure"), Message("A node is pure when all its rows have the same value of the target.")
    ),
    "criterion": Term(
        Message("criterion"),
        Message("The measure by which splits are compared, such as Gini impurity or entropy."),
    ),
    "gini": Term(
        Message("Gini impurity"),
        Message(
            "The chance that two rows picked at random from a node have different classes, if the same "
            "row may be picked twice. It is 1 − Σ p², where p is each class’s share."
        ),
    ),
    "entropy": Term(
        Message("entropy"),
        Message(
            "A measure, in bits, of how uncertain a row’s class is. It is −Σ p log₂ p, where p is each "
            "class’s share."
        ),
    ),
    "error": Term(
        Message("error rate"),
        Message(
            "The share of the rows whose class is predicted wrongly. It is also called the "
            "misclassification error."
        ),
    ),
    "variance": Term(
        Message("variance"),
        Message(
            "A measure of how widely numbers are spread: the mean of their squared distances from their mean."
        ),
    ),
    "gain": Term(
        Message("gain"),
        Message(
            "How much a split lowers the impurity. Each child’s impurity is weighted by its share of the "
            "rows."
        ),
    ),
    "information_gain": Term(
        Message("information gain"), Message("The gain of a split when impurity is measured by entropy.")
    ),
    "gain_ratio": Term(
        Message("gain ratio"),
        Message(
            "The information gain divided by the entropy of the branch sizes. This lowers the score of a "
            "split with many branches."
        ),
    ),
    "cart": Term(
        Message("CART"),
        Message(
            "An algorithm that always splits a node in two, by Gini impurity or, for a regression tree, "
            "by variance. The name stands for classification and regression trees."
        ),
    ),
    "id3": Term(
        Message("ID3"),
        Message(
            "An algorithm that chooses splits by information gain, and gives each category its own branch."
        ),
    ),
    "c45": Term(
        Message("C4.5"),
        Message("The successor to ID3. It chooses splits by gain ratio, and can also split on numbers."),
    ),
    "greedy": Term(
        Message("greedy algorithm"),
        Message("An algorithm that takes the step that is best now, without looking ahead."),
    ),
    "accuracy": Term(
        Message("accuracy"), Message("The share of the rows whose class is predicted correctly.")
    ),
    "recall": Term(
        Message("recall"),
        Message("Of the rows that really belong to a class, the share that the tree predicts as that class."),
    ),
    "precision": Term(
        Message("precision"),
        Message("Of the rows that the tree predicts as a class, the share that really belong to it."),
    ),
    "rmse": Term(
        Message("RMSE"),
        Message(
            "The root mean squared error: square each error, take the mean, then take its square root. It"
            " shows the size of a typical error."
        ),
    ),
    "r2": Term(
        Message("R²"),
        Message(
            "The share of the target’s variance that the predictions explain. It is 1 if they are "
            "perfect, 0 if they are no better than the mean, and negative if they are worse."
        ),
    ),
    "training": Term(Message("training rows"), Message("The rows that the tree is grown from.")),
    "test": Term(
        Message("test rows"),
        Message("Rows that are set aside while the tree is grown, to show how well it predicts new rows."),
    ),
    "seed": Term(
        Message("random seed"),
        Message("A number that fixes a series of random choices. The same seed always picks the same rows."),
    ),
    "confusion": Term(
        Message("confusion matrix"),
        Message("A table that counts the rows by their actual class and their predicted class."),
    ),
    "regions": Term(
        Message("decision regions"),
        Message(
            "The areas into which a tree divides a chart of two variables. The tree makes one "
            "prediction in each, and the map of predictions shows them."
        ),
    ),
    "overfitting": Term(
        Message("overfitting"),
        Message(
            "A tree overfits when it learns chance details of the training rows, and so does worse on new"
            " rows."
        ),
    ),
    "underfitting": Term(
        Message("underfitting"),
        Message("A tree underfits when it is too simple to follow the real pattern in the data."),
    ),
    "validation": Term(
        Message("cross-validation"),
        Message(
            "A way to estimate how well a tree predicts new rows. The rows are divided into parts called "
            "folds, and each fold tests a tree that was grown from the others."
        ),
    ),
    "pruning": Term(
        Message("pruning"),
        Message(
            "Removing the branches that help least, so that a tree is simpler and does better on new rows."
        ),
    ),
    "alpha": Term(
        Message("alpha (α)"),
        Message(
            "The penalty for each leaf in pruning. A branch is removed if it lowers the error by no more "
            "than α for each leaf that it adds."
        ),
    ),
    "importance": Term(
        Message("importance"),
        Message(
            "The share of a tree’s total gain that comes from one variable. Each split is weighted by its"
            " number of rows."
        ),
    ),
    "forest": Term(
        Message("random forest"),
        Message(
            "Many trees whose predictions are combined by a vote or a mean. Each grows from its own "
            "bootstrap sample, and chooses each split from a few variables picked at random."
        ),
    ),
    "bootstrap": Term(
        Message("bootstrap sample"),
        Message(
            "Rows drawn at random with replacement, which means that a row may be drawn several times or "
            "not at all."
        ),
    ),
    "bagging": Term(
        Message("bagging"),
        Message(
            "Growing many trees, each from its own bootstrap sample, and combining their predictions. "
            "Unlike in a random forest, every split may use any variable."
        ),
    ),
    "oob": Term(
        Message("out-of-bag rows"),
        Message("The rows that are not in a tree’s bootstrap sample. They can be used to test that tree."),
    ),
    "baseline": Term(
        Message("baseline"),
        Message(
            "The score with no tree, from giving every row the same prediction. A useful tree must do better."
        ),
    ),
    "label": Term(
        Message("label"),
        Message(
            "The class that a leaf predicts. You can choose it yourself, instead of going by what most rows"
            " say."
        ),
    ),
    "miss": Term(
        Message("miss"),
        Message(
            "A row of the class that you want to find, which the tree predicts as another. It is also "
            "called a false negative."
        ),
    ),
    "false_alarm": Term(
        Message("false alarm"),
        Message(
            "A row that the tree wrongly predicts as the class that you want to find. It is also called a "
            "false positive."
        ),
    ),
    "cost": Term(
        Message("cost"),
        Message(
            "How bad it is to miss one row of a class. Each leaf predicts the class whose mistakes cost "
            "least in total."
        ),
    ),
    "decision_threshold": Term(
        Message("decision threshold"),
        Message(
            "The share of a leaf’s rows that a class needs in order to be predicted there. Lowering it "
            "gives fewer misses and more false alarms."
        ),
    ),
    "roc": Term(
        Message("ROC curve"),
        Message(
            "A chart of the share of a class that is found against the share of false alarms, for every "
            "decision threshold."
        ),
    ),
    "auc": Term(
        Message("AUC"),
        Message(
            "The area under the ROC curve. It is 1 if the tree separates the classes perfectly, and a half "
            "if it does no better than chance."
        ),
    ),
    "proxy": Term(
        Message("proxy variable"),
        Message(
            "A variable that stands in for another, as height can for sex. A tree may use it when the other"
            " is taken away."
        ),
    ),
    "boosting": Term(
        Message("boosting"),
        Message(
            "Growing small trees one after another, each to correct the errors that are left, and adding up"
            " their predictions."
        ),
    ),
    "residual": Term(
        Message("residual"),
        Message(
            "A row’s actual value minus its prediction. In boosting, each new tree learns the residuals."
        ),
    ),
    "learning_rate": Term(
        Message("learning rate"),
        Message(
            "The share of each new tree’s correction that boosting uses. A smaller rate needs more trees."
        ),
    ),
}
