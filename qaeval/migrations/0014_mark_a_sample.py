from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def count_again(apps: Any, schema_editor: Any) -> None:
    """The stored counts lack the new facts."""
    counts, change = apps.get_model("qaeval", "GroupCount").objects, apps.get_model("qaeval", "Change")
    counted = list(counts.values_list("study", "document").distinct())
    change.objects.bulk_create((change(study_id=s, document_id=d, topic="marking") for s, d in counted), 1000)
    counts.all().delete()


class Migration(migrations.Migration):
    dependencies = [
        ("qaeval", "0013_keep_workers_with_their_studies"),
    ]

    operations = [
        migrations.AlterField(
            model_name="study",
            name="marking",
            field=models.CharField(
                choices=[
                    ("people", "People mark everything"),
                    ("assisted", "People mark only what is unsettled"),
                    ("sample", "People mark a random sample"),
                ],
                default="people",
                help_text="Blanks and exact matches are marked by rule either way, and a person's mark always wins.",
                max_length=10,
                verbose_name="who marks",
            ),
        ),
        migrations.CreateModel(
            name="Draw",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "decisions",
                    models.PositiveIntegerField(
                        help_text="The size of sample that was asked for. 0 for later answers."
                    ),
                ),
                ("seed", models.PositiveBigIntegerField(null=True)),
                ("seed_chosen", models.BooleanField(default=False, help_text="By the researcher, and not at random.")),
                ("actor", models.CharField(blank=True, max_length=200)),
                ("made_at", models.DateTimeField(help_text="Empty while it waits for the grader.", null=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="draws", to="qaeval.study"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Lot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("chance", models.FloatField(help_text="Of being in the sample, after all draws so far.")),
                ("suggestion", models.FloatField()),
                ("confidence", models.FloatField()),
                ("grader", models.CharField(max_length=200)),
                (
                    "draw",
                    models.ForeignKey(
                        help_text="The one that picked it.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lots",
                        to="qaeval.draw",
                    ),
                ),
                (
                    "group",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="lot", to="qaeval.answergroup"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("chance__gt", 0),
                            ("chance__lte", 1),
                            ("confidence__range", (0, 1)),
                            ("suggestion__range", (0, 1)),
                        ),
                        name="lot_within_range",
                    )
                ],
            },
        ),
        migrations.RunPython(count_again, count_again),
    ]
