"""Django REST framework and the OpenAPI schema."""

import environ

from qaeval import __version__

API_APPS = ["rest_framework", "rest_framework.authtoken", "drf_spectacular", "drf_spectacular_sidecar"]

QAEVAL_API_REQUESTS_PER_MINUTE = environ.Env().int("QAEVAL_API_REQUESTS_PER_MINUTE", 1200)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["qaeval.api.throttling.PerUser"],
    "DEFAULT_PARSER_CLASSES": ["qaeval.api.parsing.StorableJSON"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "qaeval.api.paging.Pages",
    "DEFAULT_SCHEMA_CLASS": "qaeval.api.schema.Schema",
    "EXCEPTION_HANDLER": "qaeval.api.errors.handle",
    "DEFAULT_METADATA_CLASS": None,
    "NON_FIELD_ERRORS_KEY": "body",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "qaeval",
    "DESCRIPTION": "Run question-answering studies of summarizers. Get a token at [/api/token/](/api/token/), and "
    "send it as `Authorization: Token KEY`.",
    "VERSION": __version__,
    "SERVE_INCLUDE_SCHEMA": False,
    "SORT_OPERATIONS": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_NO_READ_ONLY_REQUIRED": True,
    "POSTPROCESSING_HOOKS": [],  # The default one gives each set of choices a name, and ours would clash.
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None, "defaultModelsExpandDepth": 0},
}
