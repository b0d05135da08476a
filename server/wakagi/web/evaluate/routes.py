"""The Evaluate screen's routes."""

from wakagi.web.evaluate.views import EVALUATE

router = EVALUATE.router()
