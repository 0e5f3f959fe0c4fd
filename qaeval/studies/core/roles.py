"""Who may see and change a study."""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from qaeval import home
from qaeval.errors import QaevalError
from qaeval.models import Member, Study, Team
from qaeval.studies.core.access import check_new_slug, locked, log


class Role(IntEnum):
    """Each may do all that the ones before it may. A superuser counts as every study's owner."""

    NONE = 0
    MARKER = 1
    COLLABORATOR = 2
    OWNER = 3


def visible(user: User, at_least: Role = Role.MARKER) -> QuerySet[Study]:
    if user.is_superuser:
        return Study.objects.all()
    roles = [role for role in Member.Role if Role[role.name] >= at_least]
    return Study.objects.filter(
        Q(owner=user) | Q(pk__in=Member.objects.filter(user=user, role__in=roles).values("study"))
    )


def of(user: User, study: Study) -> Role:
    if user.is_superuser or study.owner_id == user.pk:
        return Role.OWNER
    member = study.members.filter(user=user).first()
    return Role[member.role.upper()] if member else Role.NONE


def may_create(user: User) -> bool:
    return user.has_perm("qaeval.add_study")


def check_paths(user: User, system_names: Iterable[str], options: Mapping[str, Any] | None = None) -> None:
    """Only a superuser may point a system at the server's files, beyond the checkpoints in QAEVAL_HOME/models."""
    if user.is_superuser:
        return
    for model in (name.strip().removeprefix("hf:").strip() for name in system_names if name.strip().startswith("hf:")):
        if not re.fullmatch(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95})?", model) or Path(model).exists():
            raise QaevalError("Give a model's name on the hub. Only an administrator may name a folder on the server.")
    offered = {str(path) for path in home.directory("models").resolve().glob("*.safetensors")}
    if (checkpoint := (options or {}).get("checkpoint")) and str(checkpoint) not in offered:
        raise QaevalError("Only an administrator may name a checkpoint outside the server's models folder.")


def check_endpoint(user: User, launch_options: Mapping[str, Any]) -> None:
    """The server sends signed requests to a marketplace's address, so only a superuser may choose another."""
    if launch_options.get("endpoint") and not user.is_superuser:
        raise QaevalError("Only an administrator may give a marketplace's address. Leave the endpoint empty.")


def team_of(user: User) -> Team:
    """The team of a user's new studies. Someone who is in none gets their own, and so shares no worker's records."""
    if team := user.teams.order_by("pk").first():
        return team
    if user.is_superuser:
        return Team.default()
    team = Team.objects.get_or_create(name=f"{user.get_username()} (user {user.pk})")[0]
    team.members.add(user)
    return team


def create(user: User, slug: str, name: str, workers_per_summary: int = 5) -> Study:
    with transaction.atomic():
        check_new_slug(slug)
        study = Study.objects.create(
            team=team_of(user), owner=user, slug=slug, name=name, workers_per_summary=workers_per_summary
        )
        log(study, "Created.", user.get_username())
    return study


def give(study: Study, username: str, role: Role, actor: str = "") -> None:
    """Set someone's role. NONE removes them, and OWNER makes the present owner a collaborator."""
    user = User.objects.filter(username=username).first() if "\x00" not in username else None
    if user is None:
        raise QaevalError(f"There is no user called {username!r}. An administrator adds people under Users.")
    with locked(study):
        if study.owner_id == user.pk:
            raise QaevalError(f"{username} owns this study. Make someone else its owner first.")
        study.members.filter(user=user).delete()
        if role == Role.OWNER:
            if study.owner:
                study.members.create(user=study.owner, role=Member.Role.COLLABORATOR)
            study.owner = user
            study.save(update_fields=["owner"])
        elif role != Role.NONE:
            study.members.create(user=user, role=role.name.lower())
        log(study, f"Made {username} {role.name.lower()}." if role else f"Removed {username}.", actor)
