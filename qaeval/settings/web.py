"""Hosts, middleware, logins, templates and logging."""

import re
from datetime import timedelta
from ipaddress import ip_network
from pathlib import Path

import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from qaeval import home
from qaeval.settings.api import API_APPS

env = environ.Env()

DEBUG = False
SECRET_KEY = env.str("QAEVAL_SECRET_KEY", "") or home.secret_key()

QAEVAL_PUBLIC_URL = env.str("QAEVAL_PUBLIC_URL", "").strip().rstrip("/").lower()
QAEVAL_LOCAL_HOSTS = ("localhost", "127.0.0.1", "[::1]")

ALLOWED_HOSTS = list(QAEVAL_LOCAL_HOSTS)
if QAEVAL_PUBLIC_URL:
    if not (_public := re.fullmatch(r"(https?)://([a-z\d.-]+|\[[a-f\d:]+\])(:\d+)?", QAEVAL_PUBLIC_URL)):
        raise ImproperlyConfigured("QAEVAL_PUBLIC_URL must look like https://study.example.org, with no path.")
    _https = _public[1] == "https"
    QAEVAL_PUBLIC_URL = QAEVAL_PUBLIC_URL.removesuffix(":443" if _https else ":80")  # As browsers write it in Origin.
    ALLOWED_HOSTS.append(_public[2])
    CSRF_TRUSTED_ORIGINS = [QAEVAL_PUBLIC_URL]
    if _https:  # qaeval.safety.proxy exempts requests for a loopback name from all of these.
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SECURE_HSTS_SECONDS = env.int("QAEVAL_HSTS_SECONDS", 30 * 24 * 3600)
        SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

_proxies = env.list("QAEVAL_TRUSTED_PROXIES", default=[]) or (["127.0.0.0/8", "::1"] if QAEVAL_PUBLIC_URL else [])
try:
    QAEVAL_TRUSTED_PROXIES = [ip_network(proxy.strip(), strict=False) for proxy in _proxies]
except ValueError as error:
    raise ImproperlyConfigured(f"QAEVAL_TRUSTED_PROXIES must look like 10.0.0.5,10.1.0.0/16: {error}.") from error

INSTALLED_APPS = [
    "qaeval",
    "unfold",
    "django.contrib.admin.apps.SimpleAdminConfig",  # The URLs import the pages, so that commands start without them.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    *API_APPS,
]
MIDDLEWARE = [
    "qaeval.safety.policy.Middleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "qaeval.upkeep.health.endpoint",
    "qaeval.safety.proxy.outer",
    "django.middleware.security.SecurityMiddleware",
    "qaeval.safety.proxy.inner",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
    "qaeval.safety.unsent.Middleware",
    "qaeval.safety.receipts.Middleware",
]
CSRF_FAILURE_VIEW = "qaeval.safety.unsent.token_failed"
ROOT_URLCONF = "qaeval.urls"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **dict.fromkeys(["default-src", "base-uri", "frame-ancestors"], (NONE,)),
        **dict.fromkeys(["script-src", "style-src", "font-src", "connect-src", "form-action"], (SELF,)),
        "img-src": (SELF, "data:"),
    }
}

# A wheel carries templates/ inside the package, and a checkout keeps it beside.
_package = Path(__file__).resolve().parents[1]
_templates = (_package if (_package / "templates").is_dir() else _package.parent) / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    },
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Serves the packages' own files, so there is no collectstatic step.

AUTHENTICATION_BACKENDS = ["qaeval.safety.logins.LimitedBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AXES_HANDLER = "qaeval.safety.logins.ThreeLimits"
AXES_LOCK_OUT_AT_FAILURE = False  # The handler decides.
AXES_LOCKOUT_CALLABLE = "qaeval.safety.logins.lock_out_page"
AXES_USERNAME_CALLABLE = "qaeval.safety.logins.hashed_account"
AXES_CLIENT_IP_CALLABLE = "qaeval.safety.logins.hashed_address"
AXES_SENSITIVE_PARAMETERS = ["username", "csrfmiddlewaretoken"]
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # What the right password clears.
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False
LOGIN_REDIRECT_URL = "admin:index"
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "qaeval.safety.redaction.Formatter",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "axes": {"level": "ERROR"}},
}
