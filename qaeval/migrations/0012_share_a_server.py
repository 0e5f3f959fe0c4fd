import django.db.models.deletion
from django.db import migrations, models

import qaeval.models.pending
import qaeval.models.study


class Migration(migrations.Migration):
    dependencies = [
        ("qaeval", "0011_follow_the_marketplace"),
    ]

    operations = [
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("topic", models.CharField(choices=[("marking", "Marking"), ("signals", "Signals")], max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=20)),
            ],
        ),
        migrations.CreateModel(
            name="GroupCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "standing",
                    models.CharField(help_text="A hash of `facts`, which is quicker to group by.", max_length=16),
                ),
                ("facts", models.JSONField()),
                ("groups", models.PositiveIntegerField()),
                ("answers", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="PendingWrite",
            fields=[
                (
                    "id",
                    models.BigIntegerField(default=qaeval.models.pending.new_batch, primary_key=True, serialize=False),
                ),
                (
                    "until",
                    models.DateTimeField(
                        help_text="Its writer's lease. Empty once its rows are to be removed.", null=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "page",
                    models.CharField(
                        help_text="A keyed hash of the user and the page's token.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("sent", models.CharField(help_text="A keyed hash of the address and the form.", max_length=64)),
                (
                    "result",
                    models.JSONField(
                        help_text="Where it led, and its messages. Empty while it is under way.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="worker",
            name="worker_names_differ",
        ),
        migrations.RemoveIndex(
            model_name="assignment",
            name="tasks_of_a_worker",
        ),
        migrations.AddField(
            model_name="answer",
            name="batch",
            field=models.BigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="assignment",
            name="batch",
            field=models.BigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="job",
            name="result",
            field=models.JSONField(default=dict, help_text="What a load did."),
        ),
        migrations.AddField(
            model_name="mark",
            name="batch",
            field=models.BigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="question",
            name="outdated",
            field=models.BooleanField(
                default=False, help_text="Its article was replaced, and nobody has checked it since."
            ),
        ),
        migrations.AddField(
            model_name="stagedfile",
            name="options",
            field=models.JSONField(default=dict, help_text="How a job is to load it."),
        ),
        migrations.AddField(
            model_name="study",
            name="batch",
            field=models.BigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="study",
            name="revision",
            field=models.CharField(
                default=qaeval.models.study.random_key,
                editable=False,
                help_text="Another one after anything in it has changed.",
                max_length=24,
            ),
        ),
        migrations.AddField(
            model_name="system",
            name="batch",
            field=models.BigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="worker",
            name="copy_of",
            field=models.ForeignKey(
                help_text="Set if this is how a file named someone whom the team knows. It says nothing else about them.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="copies",
                to="qaeval.worker",
            ),
        ),
        migrations.AddField(
            model_name="worker",
            name="withdrawn",
            field=models.BooleanField(
                default=False, help_text="They withdrew, and some studies have yet to erase them."
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("generate", "Generate"),
                    ("sync", "Sync"),
                    ("grade", "Grade"),
                    ("objectives", "Objectives"),
                    ("load", "Load"),
                    ("import", "Import"),
                    ("purge", "Purge"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="answergroup",
            index=models.Index(fields=["key"], name="groups_by_wording"),
        ),
        migrations.AddIndex(
            model_name="answergroup",
            index=models.Index(
                condition=models.Q(("second_mark__isnull", False)), fields=["second_mark"], name="marked_twice"
            ),
        ),
        migrations.AddIndex(
            model_name="answergroup",
            index=models.Index(
                condition=models.Q(("disputed_mark__isnull", False)), fields=["disputed_mark"], name="disputed"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["study", "worker", "batch", "imported", "submitted_at"], name="tasks_by_worker"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(condition=models.Q(("counted", False)), fields=["study"], name="uncounted_tasks"),
        ),
        migrations.AddIndex(
            model_name="worker",
            index=models.Index(condition=models.Q(("withdrawn", True)), fields=["team"], name="withdrawn_workers"),
        ),
        migrations.AddConstraint(
            model_name="worker",
            constraint=models.UniqueConstraint(
                condition=models.Q(("copy_of", None)), fields=("team", "name", "simulated"), name="real_ids_differ"
            ),
        ),
        migrations.AddField(
            model_name="change",
            name="document",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="qaeval.document",
            ),
        ),
        migrations.AddField(
            model_name="change",
            name="study",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="qaeval.study"
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="document",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="qaeval.document"
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="study",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="qaeval.study"
            ),
        ),
        migrations.AddField(
            model_name="flag",
            name="worker",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="qaeval.worker"),
        ),
        migrations.AddField(
            model_name="groupcount",
            name="document",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="qaeval.document"
            ),
        ),
        migrations.AddField(
            model_name="groupcount",
            name="question",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="qaeval.question",
            ),
        ),
        migrations.AddField(
            model_name="groupcount",
            name="study",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="qaeval.study"
            ),
        ),
        migrations.AddField(
            model_name="pendingwrite",
            name="study",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="qaeval.study"
            ),
        ),
        migrations.AddIndex(
            model_name="change",
            index=models.Index(fields=["study", "topic", "document"], name="changes_of_a_study"),
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(fields=["study", "worker", "kind"], name="flags_of_a_study"),
        ),
        migrations.AddIndex(
            model_name="groupcount",
            index=models.Index(fields=["study", "standing", "question", "groups", "answers"], name="group_counts"),
        ),
    ]
