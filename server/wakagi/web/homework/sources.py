"""The table that questions are drawn from: a tree's, or else a sample."""

from typing import Literal, TypeAlias

from starlette.requests import Request

from wakagi.session.apply import start
from wakagi.session.sources.samples import sample_source
from wakagi.session.workbench import Workbench
from wakagi.web.core.services import services_of
from wakagi.web.core.session_context import SessionContext

ClassCriterion: TypeAlias = Literal["gini", "entropy", "error"]
# Those that are offered.
SAMPLES = ("penguins", "iris", "wine", "cars", "titanic", "play_tennis")


def source_of(
    request: Request, tree: SessionContext | None, sample: str, criterion: ClassCriterion | None
) -> Workbench:
    bench = tree.bench if tree else start(sample_source(sample), services_of(request).limits).bench
    if criterion is None or bench.state.task == "regression":
        return bench
    return bench.with_settings(criterion=criterion)
