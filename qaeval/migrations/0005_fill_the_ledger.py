from decimal import Decimal
from typing import Any

from django.db import migrations

from qaeval.models.crowd import pseudonym


def fill(apps: Any, schema_editor: Any) -> None:
    """Give each worker a pseudonym of their own, and enter MTurk studies' HITs and approvals in the ledger."""
    workers, hits, reported = (apps.get_model("qaeval", name).objects for name in ("Worker", "Hit", "HitSubmission"))
    for pk in workers.values_list("pk", flat=True):
        workers.filter(pk=pk).update(pseudonym=pseudonym())
    for study in apps.get_model("qaeval", "Study").objects.filter(recruiter="mturk"):
        reward = Decimal(study.recruiter_options["reward"])
        study.currency = "USD"
        study.save()
        for hit in hits.filter(document__study=study):
            places = study.slots.filter(document=hit.document_id).count()
            entry = {"hit": hit, "places": places, "amount": reward * places, "external_id": hit.hit_id}
            state = "done" if hit.hit_id else "sent"
            study.ledger.create(key=f"hit {hit.pk}", kind="publish", state=state, currency="USD", **entry)
        for old in reported.filter(hit__document__study=study):
            worker = workers.get_or_create(team=study.team, name=old.worker_name, simulated=study.simulated)[0]
            fields = {"hit": old.hit, "assignment": old.assignment, "finished": old.assignment is not None}
            new = study.submissions.create(
                external_id=old.external_id, worker=worker, status=old.status.lower(), **fields
            )
            if old.status == "Approved":
                entry = {"submission": new, "amount": reward, "currency": "USD"}
                study.ledger.create(key=f"decision {new.pk}", kind="approve", state="done", **entry)


class Migration(migrations.Migration):
    dependencies = [("qaeval", "0004_crowd_money_quality")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
