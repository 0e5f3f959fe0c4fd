"""The look of the researcher's pages."""

from django.urls import reverse_lazy

UNFOLD: dict[str, object] = {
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
                    {
                        "title": "Teams",
                        "icon": "groups",
                        "link": reverse_lazy("admin:qaeval_team_changelist"),
                        "permission": lambda request: request.user.is_superuser,
                    },
                    {"title": "API token", "icon": "key", "link": reverse_lazy("api-token")},
                ]
            }
        ]
    },
    "STYLES": ["/static/qaeval/admin.css"],
    "SITE_FAVICONS": [{"rel": "icon", "href": "data:,"}],
    # The theme would write its colours in an inline style, which the content security policy forbids. See admin.css.
    "COLORS": lambda request: {},
}
