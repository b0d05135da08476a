"""A run: one of the three ensemble methods, with its settings."""

from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, Field

from wakagi.jobs.job import Job
from wakagi.session.state import LARGEST_SEED
from wakagi.session.studies.boosting import DEEPEST_BOOSTED, HIGHEST_RATE, boosting_job
from wakagi.session.studies.forests import MOST_TREES, ForestRequest, forest_job, plan_of
from wakagi.session.workbench import Workbench
from wakagi.tree.ensembles.boosting import BoostingPlan
from wakagi.tree.ensembles.forest import Plan
from wakagi.tree.rules import DEEPEST

Method: TypeAlias = Literal["bagging", "forest", "boosting"]
METHODS: tuple[Method, ...] = ("bagging", "forest", "boosting")


class Run(BaseModel, frozen=True):
    """A method, and the settings of all three, as a page's address gives them."""

    method: Method = "forest"
    trees: int = Field(100, ge=1, le=MOST_TREES)
    percent: int = Field(100, ge=1, le=100)  # of the rows, in a bootstrap sample
    columns: int | None = Field(None, ge=1)
    max_depth: int = Field(DEEPEST, ge=0, le=DEEPEST)
    seed: int | None = Field(None, ge=0, le=LARGEST_SEED)
    depth: int = Field(3, ge=1, le=DEEPEST_BOOSTED)  # of a boosted tree
    learning_rate: float = Field(0.1, gt=0, le=HIGHEST_RATE)

    def by(self, method: Method) -> "Run":
        return self.model_copy(update={"method": method})

    def forest_plan(self, bench: Workbench) -> Plan:
        every = len(bench.tree.data.names)
        # A remembered number of variables may be more than the table has now.
        columns = every if self.method == "bagging" else self.columns and min(self.columns, every)
        request = ForestRequest(
            trees=self.trees,
            columns=columns,
            sample_share=self.percent / 100,
            max_depth=self.max_depth,
            seed=self.seed,
        )
        return plan_of(bench, request)

    def boosting_plan(self, columns: tuple[int, ...] = ()) -> BoostingPlan:
        return BoostingPlan(self.trees, self.depth, self.learning_rate, columns)

    def job(self, bench: Workbench) -> Job[Any]:
        if self.method == "boosting":
            return boosting_job(bench, self.boosting_plan())
        return forest_job(bench, self.forest_plan(bench))
