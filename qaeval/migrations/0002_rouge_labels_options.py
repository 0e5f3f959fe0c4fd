from typing import Any

from django.db import migrations, models

from summarizers import rouge


def score_stored_summaries(apps: Any, schema_editor: Any) -> None:
    summaries = apps.get_model("qaeval", "Summary").objects.filter(state="ready")
    for pk, sentences, highlights in summaries.values_list("pk", "sentences", "document__highlights"):
        if (reference := rouge.Reference(highlights)).tokens:
            summaries.filter(pk=pk).update(**reference.score(sentences)._asdict())


class Migration(migrations.Migration):
    dependencies = [
        ("qaeval", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="summary",
            name="labels",
            field=models.JSONField(blank=True, help_text="z, tokens and y, if it was cut from the article.", null=True),
        ),
        migrations.AddField(
            model_name="summary",
            name="rouge1",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="summary",
            name="rouge2",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="summary",
            name="rougeLsum",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="system",
            name="options",
            field=models.JSONField(blank=True, default=dict, help_text="Those that differ from the system's defaults."),
        ),
        migrations.RunPython(score_stored_summaries, migrations.RunPython.noop),
    ]
