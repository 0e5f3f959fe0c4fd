"""Where the content security policy differs from the strict one in the settings.

These go by path, so that they hold for error pages and for the theme's own views too. A view that needs more says so
with django-csp's decorators.
"""

from csp.constants import HEADER as HEADER
from csp.constants import SELF, UNSAFE_EVAL
from csp.middleware import CSPMiddleware, PolicyParts
from django.http import HttpRequest, HttpResponseBase

# Marketplaces show workers' pages in a frame.
_FOR_WORKERS = {"frame-ancestors": None, "img-src": ["data:"], "font-src": None, "connect-src": None}
# The theme stays blank without Alpine.js, which evaluates the expressions in its attributes.
_THEMED = {"script-src": [SELF, UNSAFE_EVAL]}


class Middleware(CSPMiddleware):
    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        if report_only:
            return parts
        path, is_page = request.path_info, response.get("Content-Type", "").startswith("text/html")
        if path.startswith("/w/"):
            parts.replace = _FOR_WORKERS | (parts.replace or {})
            del response["X-Frame-Options"]
        elif is_page and path.startswith(("/admin/", "/api/token/")):
            parts.replace = _THEMED | (parts.replace or {})
        return parts
