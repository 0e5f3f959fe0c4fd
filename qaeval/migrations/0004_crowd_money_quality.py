from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import qaeval.models.crowd


class Migration(migrations.Migration):
    dependencies = [
        ("qaeval", "0003_typography"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="hit",
            name="requested_at",
        ),
        migrations.AddField(
            model_name="assignment",
            name="away_seconds",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="assignment",
            name="checks",
            field=models.JSONField(default=list, help_text="The word that each attention check asks for."),
        ),
        migrations.AddField(
            model_name="assignment",
            name="checks_failed",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="assignment",
            name="exclusion",
            field=models.TextField(blank=True, help_text="Work with a reason here is left out of the analysis."),
        ),
        migrations.AddField(
            model_name="assignment",
            name="pastes",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="assignment",
            name="returned",
            field=models.BooleanField(default=False, help_text="Its worker gave it back to the marketplace."),
        ),
        migrations.AddField(
            model_name="assignment",
            name="too_late",
            field=models.BooleanField(default=False, help_text="Submitted after its lease ended and the study closed."),
        ),
        migrations.AddField(
            model_name="hit",
            name="deleted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="participation",
            name="practised",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="study",
            name="attention_checks",
            field=models.PositiveSmallIntegerField(
                default=0,
                help_text="For each worker. A check says which word to type. Prolific allows a rejection after two failures, or after one in a study of under five minutes.",
                validators=[django.core.validators.MaxValueValidator(4)],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="budget",
            field=models.DecimalField(
                blank=True, decimal_places=2, help_text="Fees included.", max_digits=12, null=True
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="currency",
            field=models.CharField(blank=True, max_length=3),
        ),
        migrations.AddField(
            model_name="study",
            name="fastest_reading",
            field=models.PositiveSmallIntegerField(
                default=600,
                help_text="A task that is done faster than its text can be read is flagged.",
                validators=[
                    django.core.validators.MinValueValidator(50),
                    django.core.validators.MaxValueValidator(10000),
                ],
                verbose_name="fastest likely reading, in words a minute",
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="longest_away",
            field=models.PositiveSmallIntegerField(
                default=60, help_text="A task with more than this is flagged.", verbose_name="seconds away from the tab"
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="practice",
            field=models.BooleanField(
                default=False,
                help_text="Each worker first does an invented task, and gets feedback on it.",
                verbose_name="practice task",
            ),
        ),
        migrations.AddField(
            model_name="worker",
            name="blocked",
            field=models.BooleanField(default=False, help_text="Gets no new task in any of the team's studies."),
        ),
        migrations.AddField(
            model_name="worker",
            name="erased",
            field=models.BooleanField(default=False, help_text="They withdrew, and the name is only a fingerprint."),
        ),
        migrations.AddField(
            model_name="worker",
            name="pseudonym",
            field=models.CharField(
                db_index=True, default=qaeval.models.crowd.pseudonym, help_text="Their name in exports.", max_length=20
            ),
        ),
        migrations.AlterField(
            model_name="hit",
            name="document",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="hits", to="qaeval.document"
            ),
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("external_id", models.CharField(max_length=80)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("submitted", "Awaiting review"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("returned", "Returned"),
                            ("timed out", "Timed Out"),
                            ("other", "Other"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                (
                    "finished",
                    models.BooleanField(default=False, help_text="The work that it stands for is stored here."),
                ),
                ("return_requested", models.BooleanField(default=False)),
                (
                    "seconds",
                    models.PositiveIntegerField(help_text="How long it took, by the marketplace's clock.", null=True),
                ),
                (
                    "assignment",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="submission",
                        to="qaeval.assignment",
                    ),
                ),
                (
                    "hit",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="reports", to="qaeval.hit"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="submissions", to="qaeval.study"
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        help_text="Empty once erased.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="qaeval.worker",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="LedgerEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.CharField(
                        help_text="Names the intention, so that it can't be planned twice.", max_length=100
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("prepare", "Prepare"),
                            ("publish", "Publish"),
                            ("extend", "Extend"),
                            ("approve", "Approve"),
                            ("reject", "Reject"),
                            ("return", "Request a return"),
                            ("bonus", "Bonus"),
                            ("delete", "Delete"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("planned", "Planned"),
                            ("sent", "Sent, not confirmed"),
                            ("unclear", "Needs a person"),
                            ("done", "Done"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="planned",
                        max_length=10,
                    ),
                ),
                ("places", models.PositiveIntegerField(default=0)),
                ("amount", models.DecimalField(decimal_places=2, default=Decimal("0"), max_digits=12)),
                ("fee", models.DecimalField(decimal_places=2, default=Decimal("0"), max_digits=12)),
                ("currency", models.CharField(max_length=3)),
                ("message", models.TextField(blank=True, help_text="What the worker is told.")),
                ("detail", models.JSONField(default=dict, help_text="What else the call, or looking it up, needs.")),
                ("external_id", models.CharField(blank=True, max_length=80)),
                ("error", models.TextField(blank=True)),
                ("actor", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("sent_at", models.DateTimeField(null=True)),
                ("settled_at", models.DateTimeField(null=True)),
                (
                    "hit",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="entries", to="qaeval.hit"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="ledger", to="qaeval.study"
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="entries",
                        to="qaeval.submission",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "ledger entries",
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(fields=("study", "external_id"), name="one_row_per_submission"),
        ),
        migrations.AddConstraint(
            model_name="ledgerentry",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="rule_8_one_entry_per_intention"),
        ),
    ]
