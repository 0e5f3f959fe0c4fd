"""The admin's page for one's own token."""

from typing import Any

from django.contrib import admin, messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from rest_framework.authtoken.models import Token

from qaeval.safety import api_tokens


def page(request: Any) -> HttpResponse:
    match request.POST.get("action"):
        case "create" | "renew" as action:
            api_tokens.issue(request.user, renew=action == "renew")
            messages.success(request, "Your token is ready.")
        case "revoke":
            api_tokens.revoke(request.user)
            messages.success(request, "Your token no longer works.")
        case _:
            context = {"title": "API token", "token": Token.objects.filter(user=request.user).first()}
            return render(request, "api/token.html", admin.site.each_context(request) | context)
    return redirect("api-token")
