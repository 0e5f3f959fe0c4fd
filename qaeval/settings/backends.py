"""The database, the broker, jobs and the marketplaces."""

import re
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from qaeval import home

env = environ.Env()


def _whole_number(name: str, default: int, lowest: int) -> int:
    text = env.str(name, "").strip() or str(default)
    if not text.isdecimal() or int(text) < lowest:
        raise ImproperlyConfigured(f"{name} must be a whole number, {lowest} or more.")
    return int(text)


QAEVAL_WEB_PROCESSES = _whole_number("QAEVAL_WEB_PROCESSES", 2, lowest=1)
QAEVAL_NEW_WORKERS_PER_HOUR = _whole_number("QAEVAL_NEW_WORKERS_PER_HOUR", 1000, lowest=0)
QAEVAL_JOB_LEASE_SECONDS = env.float("QAEVAL_JOB_LEASE_SECONDS", 20.0)
QAEVAL_SYNC_SECONDS = env.float("QAEVAL_SYNC_SECONDS", 60.0)
QAEVAL_RECONCILE_SECONDS = env.float("QAEVAL_RECONCILE_SECONDS", 1800.0)
QAEVAL_MARKETPLACE_TIMEOUT = env.float("QAEVAL_MARKETPLACE_TIMEOUT", 30.0)
QAEVAL_PROLIFIC_URL = env.str("QAEVAL_PROLIFIC_URL", "") or "https://api.prolific.com/api/v1/"
QAEVAL_MTURK_ENDPOINT = env.str("QAEVAL_MTURK_ENDPOINT", "")
QAEVAL_MTURK_SUBMIT_ORIGINS = env.list("QAEVAL_MTURK_SUBMIT_ORIGINS", default=[])

for _name, _breaking in (("DATABASE_URL", "/?"), ("CELERY_BROKER_URL", "/?#")):
    # Parsers would take the start of such a password for a port, and print it.
    if re.match(rf"\w+://[^/:@]*:(?!\d+[/?])[^@]*[{_breaking}].*@", env.str(_name, "")):
        raise ImproperlyConfigured(f"In the password in {_name}, write / as %2F, ? as %3F and # as %23.")

_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": home.directory() / "qaeval.sqlite3"}
if _url := env.str("DATABASE_URL", ""):
    # django-environ's own complaint about an unknown scheme would print the password.
    if not _url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://, postgresql:// or sqlite://.")
    _database = env.db_url_config(_url)
DATABASES = {"default": _database}
_database.update(CONN_MAX_AGE=60, CONN_HEALTH_CHECKS=True)
if _database["ENGINE"] == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        # Writers queue at BEGIN instead of failing midway, and FULL puts an answer on disk before it is acknowledged.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": home.directory() / "cache",
        "TIMEOUT": 7 * 24 * 3600,
    }
}

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or "filesystem://localhost"
if CELERY_BROKER_URL.startswith("filesystem://"):
    CELERY_BROKER_TRANSPORT = "qaeval.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(home.directory("broker", "queue")),
        "data_folder_out": str(home.directory("broker", "queue")),
        "control_folder": str(home.directory("broker", "control")),
        "polling_interval": 0.2,
    }
elif CELERY_BROKER_URL.startswith(("redis://", "rediss://")):
    # A request that queues a job must not wait for a Redis that is down: the job is sent again later.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 10}
CELERY_IMPORTS = ["qaeval.tasks"]
CELERY_TASK_IGNORE_RESULT = True  # A job's state is a database row.
CELERY_TASK_PUBLISH_RETRY = False  # A job whose message was lost is sent again.
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
