from collections import defaultdict
from typing import Any

from django.db import migrations


def note_every_document(apps: Any, schema_editor: Any) -> None:
    """So that its counts are made when a page first needs them."""
    change = apps.get_model("qaeval", "Change")
    answered = apps.get_model("qaeval", "Assignment").objects.values_list("study", "document").distinct()
    change.objects.bulk_create(
        (
            change(study_id=study, document_id=document, topic=topic)
            for study, document in list(answered)
            for topic in ("marking", "signals")
        ),
        batch_size=1000,
    )


def copy_strangers(apps: Any, schema_editor: Any) -> None:
    """A file may have brought a worker into a study whose owner has no part in any study that they took part in."""
    tasks, workers = apps.get_model("qaeval", "Assignment").objects, apps.get_model("qaeval", "Worker").objects
    took_part = defaultdict(set)
    for table in ("Participation", "Submission"):
        for worker, study in apps.get_model("qaeval", table).objects.values_list("worker", "study"):
            took_part[worker].add(study)
    studies, members = apps.get_model("qaeval", "Study").objects, apps.get_model("qaeval", "Member").objects
    for study in studies.filter(simulated=False, owner__is_superuser=False):
        own = set(studies.filter(owner=study.owner_id).values_list("pk", flat=True))
        own |= set(members.filter(user=study.owner_id, role="collaborator").values_list("study", flat=True))
        for pk in set(tasks.filter(study=study).values_list("worker", flat=True)):
            if took_part[pk] and not took_part[pk] & own:
                person = workers.get(pk=pk)
                kept = {name: getattr(person, name) for name in ("team_id", "anonymous", "pseudonym")}
                copy = workers.create(name=person.pseudonym, copy_of=person, **kept)
                tasks.filter(study=study, worker=person).update(worker=copy)


class Migration(migrations.Migration):
    dependencies = [
        ("qaeval", "0012_share_a_server"),
    ]

    operations = [
        migrations.RunPython(note_every_document, migrations.RunPython.noop),
        migrations.RunPython(copy_strangers, migrations.RunPython.noop),
    ]
