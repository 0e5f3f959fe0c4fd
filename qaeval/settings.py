"""Django and Celery settings. docs/running.md lists the environment variables."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse_lazy

from qaeval import home

env = environ.Env()

DEBUG = False
SECRET_KEY = env.str("QAEVAL_SECRET_KEY", "") or home.secret_key()

QAEVAL_PUBLIC_URL = env.str("QAEVAL_PUBLIC_URL", "").rstrip("/")
QAEVAL_JOB_LEASE_SECONDS = env.float("QAEVAL_JOB_LEASE_SECONDS", 20.0)
QAEVAL_SYNC_SECONDS = env.float("QAEVAL_SYNC_SECONDS", 60.0)
QAEVAL_RECONCILE_SECONDS = env.float("QAEVAL_RECONCILE_SECONDS", 1800.0)
QAEVAL_MARKETPLACE_TIMEOUT = env.float("QAEVAL_MARKETPLACE_TIMEOUT", 30.0)
QAEVAL_PROLIFIC_URL = env.str("QAEVAL_PROLIFIC_URL", "") or "https://api.prolific.com/api/v1/"
QAEVAL_MTURK_ENDPOINT = env.str("QAEVAL_MTURK_ENDPOINT", "")
QAEVAL_MTURK_SUBMIT_ORIGINS = env.list("QAEVAL_MTURK_SUBMIT_ORIGINS", default=[])

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if QAEVAL_PUBLIC_URL:
    _public = urlsplit(QAEVAL_PUBLIC_URL)
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
        raise ImproperlyConfigured("QAEVAL_PUBLIC_URL must look like https://study.example.org, with no path.")
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [QAEVAL_PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"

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

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or "filesystem://localhost"
if CELERY_BROKER_URL.startswith("filesystem://"):
    CELERY_BROKER_TRANSPORT = "qaeval.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(home.directory("broker", "queue")),
        "data_folder_out": str(home.directory("broker", "queue")),
        "control_folder": str(home.directory("broker", "control")),
        "polling_interval": 0.2,
    }
CELERY_IMPORTS = ["qaeval.tasks"]
CELERY_TASK_IGNORE_RESULT = True  # A job's state is a database row.
CELERY_TASK_PUBLISH_RETRY = False  # A job whose message was lost is sent again.
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None

INSTALLED_APPS = [
    "qaeval",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "qaeval.urls"

# A checkout keeps templates/ beside the package. A wheel carries it inside, where APP_DIRS finds it.
_checkout = Path(__file__).resolve().parent.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_checkout / "templates"] if (_checkout / "templates" / "workers").is_dir() else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Serves the packages' own files, so there is no collectstatic step.

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_REDIRECT_URL = "admin:index"
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}

UNFOLD = {
    "SITE_TITLE": "qaeval",
    "SITE_HEADER": "qaeval",
    "SITE_SYMBOL": "quiz",
    "SITE_URL": None,
    "SHOW_HISTORY": False,
    "SIDEBAR": {
        "navigation": [
            {
                "items": [
                    {"title": "Studies", "icon": "science", "link": reverse_lazy("admin:qaeval_study_changelist")},
                    {
                        "title": "Users",
                        "icon": "person",
                        "link": reverse_lazy("admin:auth_user_changelist"),
                        "permission": lambda request: request.user.is_superuser,
                    },
                ]
            }
        ]
    },
    "STYLES": [STATIC_URL + "qaeval/admin.css"],
    "SITE_FAVICONS": [{"rel": "icon", "href": "data:,"}],
    "COLORS": {
        "primary": {
            "50": "#eef2ff",
            "100": "#e0e7ff",
            "200": "#c7d2fe",
            "300": "#a5b4fc",
            "400": "#818cf8",
            "500": "#6366f1",
            "600": "#4f46e5",
            "700": "#4338ca",
            "800": "#3730a3",
            "900": "#312e81",
            "950": "#1e1b4b",
        }
    },
}
