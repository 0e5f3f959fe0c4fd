"""Signed tokens. They stand in for cookies, which browsers withhold from cross-site frames."""

from django.core import signing
from django.http import Http404

from qaeval.models import Study

REHEARSAL_HEADER = "X-Qaeval-Rehearsal"


def sign(purpose: str, value: object) -> str:
    return signing.Signer(salt=f"qaeval.{purpose}", sep=".").sign(str(value))


def unsign(purpose: str, token: str) -> str:
    try:
        return signing.Signer(salt=f"qaeval.{purpose}", sep=".").unsign(token)
    except signing.BadSignature as error:
        raise Http404 from error


def rehearsal_pass(study: Study) -> str:
    """What the simulated crowd shows at the door. People don't have it, so they can't enter a rehearsal."""
    return sign("rehearsal", study.public_key)
