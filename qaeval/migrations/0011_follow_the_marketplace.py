from typing import Any

from django.db import migrations, models


def claim_pauses(apps: Any, schema_editor: Any) -> None:
    """Until now each sync undid any other pause, so a study or a HIT that is off the marketplace was paused by us."""
    running = apps.get_model("qaeval", "Study").objects.filter(state__in=("open", "paused"))
    apps.get_model("qaeval", "Hit").objects.filter(document__study__in=running, deleted=False).update(halt="ours")
    for study in running.filter(recruiter="prolific"):
        if not study.recruiter_options.get("by_hand"):
            study.recruiter_options["halt"] = "ours"
            study.save(update_fields=["recruiter_options"])


class Migration(migrations.Migration):
    dependencies = [
        ("qaeval", "0010_record_how_workers_were_recruited"),
    ]

    operations = [
        migrations.AddField(
            model_name="hit",
            name="halt",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "It is on offer, or full"),
                    ("ours", "qaeval paused it"),
                    ("paused", "It was paused or expired there"),
                    ("stopped", "It was stopped or deleted there"),
                    ("lifted", "It was stopped there, and the researcher has asked to reopen it"),
                    ("doubted", "A backup was restored, and it hasn't been read since"),
                ],
                default="",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="erased_tasks",
            field=models.PositiveIntegerField(default=0, help_text="Done and then erased, so still to be paid for."),
        ),
        migrations.AlterField(
            model_name="ledgerentry",
            name="kind",
            field=models.CharField(
                choices=[
                    ("prepare", "Prepare"),
                    ("publish", "Publish"),
                    ("extend", "Extend"),
                    ("approve", "Approve"),
                    ("reject", "Reject"),
                    ("return", "Request a return"),
                    ("bonus", "Bonus"),
                    ("delete", "Delete"),
                    ("adjust", "Adjust a reward"),
                    ("message", "Message"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="submission",
            name="status",
            field=models.CharField(
                choices=[
                    ("active", "Active"),
                    ("submitted", "Awaiting review"),
                    ("approved", "Approved"),
                    ("partly", "Partly approved"),
                    ("rejected", "Rejected"),
                    ("returned", "Returned"),
                    ("timed out", "Timed Out"),
                    ("other", "Other"),
                ],
                default="active",
                max_length=10,
            ),
        ),
        migrations.RunPython(claim_pauses, migrations.RunPython.noop),
    ]
