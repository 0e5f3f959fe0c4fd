"""Drawing the sample that a person marks. A draw waits for the grader, and nothing of it exists until it is stored."""

import secrets
from typing import TYPE_CHECKING, Any

from django.db.models import Avg, Q, QuerySet
from django.utils import timezone

from qaeval.errors import QaevalError
from qaeval.models import Answer, AnswerGroup, Draw, Lot, Study
from qaeval.phrases import count
from qaeval.studies.core import changes, sql
from qaeval.studies.core.access import locked, log
from qaeval.studies.marking import first_marks

if TYPE_CHECKING:
    import pandas as pd

FEWEST_DECISIONS, MOST_DECISIONS, LARGEST_SEED = 1, 1_000_000, 2**32 - 1


def lots(study: Study) -> QuerySet[Lot]:
    return Lot.objects.filter(group__question__document__study=study)


def newcomers(study: Study) -> QuerySet[AnswerGroup]:
    """The groups that need judgement, and have had no chance of being drawn."""
    by_grader = Q(group__automatic_mark__marker__startswith=first_marks.GRADER)
    answers = Answer.objects.of(study).to_mark().filter(group__person_mark=None, imported_mark=None)
    answers = answers.filter(Q(group__automatic_mark=None) | by_grader)
    return AnswerGroup.objects.filter(pk__in=answers.values("group"), lot=None)


def ask(study: Study, decisions: int, seed: int | None = None, actor: str = "") -> None:
    """Ask for a sample of this size in all, so that asking twice does nothing. The study must be locked."""
    if not FEWEST_DECISIONS <= decisions <= MOST_DECISIONS or not 0 <= (seed or 0) <= LARGEST_SEED:
        raise QaevalError(f"Give from 1 to {MOST_DECISIONS:,} decisions, and a seed from 0 to {LARGEST_SEED}.")
    last = study.draws.exclude(decisions=0).exclude(made_at=None).last()
    if last and last.decisions == decisions and seed in (None, last.seed):
        return
    drawn, left = lots(study).exclude(draw=None).count(), lots(study).filter(draw=None).exists()
    if last and (decisions <= drawn or last.decisions == decisions):
        raise QaevalError(
            f"The sample has {count(drawn, 'decision')}, and it can't be drawn again or made smaller. "
            "To extend it, give a larger total."
        )
    if not (left or newcomers(study).exists()):
        raise QaevalError("There is nothing to draw: no further answer needs judgement yet.")
    asked = {"decisions": decisions, "seed": seed, "seed_chosen": seed is not None, "actor": actor}
    study.draws.update_or_create(made_at=None, defaults=asked)


def make_due(study: Study) -> None:
    """Give later answers their share of the sample, and then make the draw that has been asked for."""
    study.refresh_from_db(fields=["marking"])
    if study.marking != Study.Marking.SAMPLE:
        return
    if (last := study.draws.exclude(made_at=None).last()) and newcomers(study).exclude(grader="").exists():
        _make(study, Draw(study=study, decisions=0, seed=last.seed))
    if asked := study.draws.filter(made_at=None).first():
        _make(study, asked)


def _make(study: Study, draw: Draw) -> None:
    from qaeval.analysis import drawing  # It imports pandas, which a worker's submission doesn't need.

    with sql.snapshot():
        made, groups = study.draws.exclude(made_at=None).count(), _groups(study, only_new=not draw.decisions)
        rate, drawn = lots(study).aggregate(mean=Avg("chance"))["mean"], lots(study).exclude(draw=None).count()
    if groups.empty:
        return
    before, free = groups["chance"].to_numpy(float), groups["draw"].isna().to_numpy()
    if not draw.decisions:
        total = (rate or 1) * len(groups)
    else:
        total = len(groups) if draw.decisions - drawn >= free.sum() else before.sum() + draw.decisions - drawn
    need = drawing.needs(groups["weight"].to_numpy(float), groups["confidence"].to_numpy(float))
    groups["chance"] = chance = drawing.chances(need, total, before)
    seed = secrets.randbelow(LARGEST_SEED) if draw.seed is None else draw.seed
    groups["picked"] = False
    groups.loc[free, "picked"] = drawing.pick(chance[free], [seed, made], before[free])
    with locked(study):
        still_asked = study.draws.filter(pk=draw.pk, made_at=None, decisions=draw.decisions, seed=draw.seed)
        if study.draws.exclude(made_at=None).count() == made and (draw.pk is None or still_asked.exists()):
            draw.seed, draw.made_at = seed, timezone.now()
            draw.save()
            _store(study, draw, groups)


def _groups(study: Study, only_new: bool) -> "pd.DataFrame":
    """Those that take part in a draw. Their order depends on no row's id, so a seed gives the same draw anywhere."""
    import pandas as pd

    from qaeval.analysis import drawing

    fields = {"system": "assignment__system", "document": "assignment__document", "question": "question"}
    rows = Answer.objects.of(study).to_mark().values_list(*fields.values(), "group")
    weights = drawing.weights(pd.DataFrame(list(rows), columns=[*fields, "group"]))
    order, said = ("question__document__key", "question__text", "key"), ("suggestion", "confidence", "grader")
    new = newcomers(study).exclude(grader="").values_list(*order, "pk", "question__document", *said)
    found: list[Any] = [(*row, 0.0, None, True) for row in new]
    if not only_new:
        places = (f"group__{name}" for name in (*order, "pk", "question__document"))
        old = lots(study).values_list(*places, *said, "chance", "draw")
        found += [(*row, False) for row in old if row[len(order)] in weights.index]
    columns = ["group", "document", *said, "chance", "draw", "new"]
    groups = pd.DataFrame([row[len(order) :] for row in sorted(found)], columns=columns)
    return groups.assign(weight=groups["group"].map(weights))


def _store(study: Study, draw: Draw, groups: "pd.DataFrame") -> None:
    present = set(AnswerGroup.objects.filter(question__document__study=study).values_list("pk", flat=True))
    rows = [row for row in groups.to_dict("records") if row["group"] in present]
    picks = {row["group"]: draw.pk for row in rows if row["picked"]}
    sql.each(
        "INSERT INTO qaeval_lot (group_id, chance, suggestion, confidence, grader, draw_id) "
        "VALUES (%s, %s, %s, %s, %s, %s)",
        (
            (r["group"], r["chance"], r["suggestion"], r["confidence"], r["grader"], picks.get(r["group"]))
            for r in rows
            if r["new"]
        ),
    )
    sql.each(
        "UPDATE qaeval_lot SET chance = %s, draw_id = COALESCE(draw_id, %s) WHERE group_id = %s",
        ((r["chance"], picks.get(r["group"]), r["group"]) for r in rows if not r["new"]),
    )
    changes.note(study, (row["document"] for row in rows))
    among = count(int(groups["draw"].isna().sum()), "distinct answer")
    how = f"seed {draw.seed}" + ", which was chosen" * draw.seed_chosen
    asked = f"for a sample of {draw.decisions:,}" if draw.decisions else "that came after the last draw"
    log(study, f"Drew {len(picks):,} of {among} {asked}, with {how}.", draw.actor or "qaeval")
