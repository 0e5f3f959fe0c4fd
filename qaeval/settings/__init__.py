"""Django and Celery settings. docs/server.md lists the environment variables."""

from qaeval.settings.api import *  # noqa: F403
from qaeval.settings.backends import *  # noqa: F403
from qaeval.settings.theme import *  # noqa: F403
from qaeval.settings.web import *  # noqa: F403
