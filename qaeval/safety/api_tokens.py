"""Tokens for the REST API. A user has at most one."""

from django.contrib.auth.models import User
from django.db import transaction
from rest_framework.authtoken.models import Token


def issue(user: User, *, renew: bool = False) -> str:
    with transaction.atomic():
        if renew:
            revoke(user)
        return Token.objects.get_or_create(user=user)[0].key


def revoke(user: User) -> None:
    Token.objects.filter(user=user).delete()
