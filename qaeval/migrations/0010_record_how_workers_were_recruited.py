from typing import Any

from django.db import migrations, models

RECRUITED = {"prolific": "on Prolific", "mturk": "on Amazon Mechanical Turk", "link": "through a web link"}


def record(apps: Any, schema_editor: Any) -> None:
    for study in apps.get_model("qaeval", "Study").objects.filter(recruiter__in=RECRUITED):
        study.recruiter_options["recruited"] = RECRUITED[study.recruiter]
        study.save(update_fields=["recruiter_options"])


class Migration(migrations.Migration):
    dependencies = [
        ("qaeval", "0009_index_tasks_by_worker"),
    ]

    operations = [
        migrations.AlterField(
            model_name="assignment",
            name="scope",
            field=models.BigIntegerField(
                help_text="Where the worker may not see this document again: 0 for the whole team, or else the study's id."
            ),
        ),
        migrations.RunPython(record, migrations.RunPython.noop),
    ]
