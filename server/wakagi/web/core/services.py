"""The database, stores, job queue and live updates of one server process."""

from starlette.requests import HTTPConnection

from wakagi.jobs.queue import Jobs
from wakagi.jobs.runner import Runner
from wakagi.session.state import State
from wakagi.session.workbench import Workbench
from wakagi.settings import ServerSettings
from wakagi.store.blobs import Blobs
from wakagi.store.database import Database
from wakagi.store.rates import Rates
from wakagi.store.rights import Rights
from wakagi.store.rooms import Rooms
from wakagi.store.sessions import Sessions
from wakagi.store.surveys import Surveys
from wakagi.web.core.live import Live


class Services:
    def __init__(self, settings: ServerSettings, runner: Runner) -> None:
        self.settings = settings
        self.limits = settings.limits
        self.database = Database(settings.database)
        self.blobs = Blobs(self.database)
        self.rights = Rights(self.database)
        self.sessions = Sessions(self.database, self.blobs, self.rights)
        self.rooms = Rooms(self.sessions)
        self.surveys = Surveys(self.sessions)
        self.rates = Rates(self.database)
        self.live = Live(self.rooms.versions)
        self.jobs = Jobs(runner, settings.jobs)

    def bench(self, state: State, *, hides_gains: bool = False) -> Workbench:
        """A stored state with its table."""
        return Workbench(state, self.blobs.table(state.table), self.limits, hides_gains=hides_gains)


def services_of(request: HTTPConnection) -> Services:
    services: Services = request.app.state.services
    return services
