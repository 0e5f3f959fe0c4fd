"""Creating each document's HIT exactly once (rule 8)."""

import re
from datetime import timedelta
from typing import TYPE_CHECKING

from django.urls import reverse
from django.utils import timezone

from qaeval.models import Hit, Study
from qaeval.recruiters.mturk.documents import external_question

if TYPE_CHECKING:
    from mypy_boto3_mturk import MTurkClient

LIFETIME = timedelta(days=7)
"""Syncing extends it while the study is open, so HITs outlive a dead server by a week at most."""
_AUTO_APPROVAL = timedelta(days=7)
_TOKEN_TRUSTED_FOR = timedelta(hours=23)
_ALREADY_EXISTS = re.compile(r'The HIT with ID "?([A-Z0-9]+)"? already exists')


def create_hit_type(client: "MTurkClient", study: Study) -> str:
    """Equal values give the same id, so this is safe to repeat."""
    return client.create_hit_type(
        Title=study.title,
        Description="Read one short summary of a text and answer a few questions about it.",
        Keywords="reading, summary, questions, research",
        Reward=study.recruiter_options["reward"],
        AssignmentDurationInSeconds=study.task_minutes * 60,
        AutoApprovalDelayInSeconds=int(_AUTO_APPROVAL.total_seconds()),
    )["HITTypeId"]


def publish(client: "MTurkClient", study: Study, hit: Hit, hit_type: str) -> None:
    """MTurk refuses a repeated request token for 24 hours. After that, only a search shows an earlier success."""
    if hit.requested_at and timezone.now() - hit.requested_at > _TOKEN_TRUSTED_FOR:
        hit.hit_id = find(client, hit)
    if not hit.hit_id:
        hit.requested_at = hit.requested_at or timezone.now()
        hit.save(update_fields=["requested_at"])
        hit.hit_id = _create(client, study, hit, hit_type)
    hit.save(update_fields=["hit_id"])


def find(client: "MTurkClient", hit: Hit) -> str:
    """The id of a HIT that was asked for but never confirmed, if it exists."""
    for listing in client.get_paginator("list_hits").paginate(PaginationConfig={"PageSize": 100}):
        for found in listing["HITs"]:
            if found.get("RequesterAnnotation") == _annotation(hit):
                return found["HITId"]
    return ""


def _create(client: "MTurkClient", study: Study, hit: Hit, hit_type: str) -> str:
    url = study.recruiter_options["base_url"] + reverse("mturk:enter", args=[study.public_key])
    unfilled = study.slots.filter(document=hit.document_id, filled=False).count()
    try:
        created = client.create_hit_with_hit_type(
            HITTypeId=hit_type,
            MaxAssignments=unfilled,
            LifetimeInSeconds=int(LIFETIME.total_seconds()),
            Question=external_question(url),
            RequesterAnnotation=_annotation(hit),
            UniqueRequestToken=hit.request_token,
        )
    except client.exceptions.RequestError as error:
        named = _ALREADY_EXISTS.search(str(error))
        if hit_id := named[1] if named else find(client, hit):
            return hit_id
        raise
    return created["HIT"]["HITId"]


def _annotation(hit: Hit) -> str:
    return f"qaeval {hit.request_token}"
