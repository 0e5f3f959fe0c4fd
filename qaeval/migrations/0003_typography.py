from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("qaeval", "0002_rouge_labels_options"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="typography",
            field=models.CharField(
                choices=[
                    ("unchanged", "As each system wrote it"),
                    ("uniform", "Uniform, with the article's capitals"),
                    ("lower", "Uniform, all in lower case"),
                ],
                default="unchanged",
                help_text="Give every summary the same case, spacing, quotes and full stops, so that workers can't tell systems apart by them. The stored summaries and their ROUGE stay as they are.",
                max_length=10,
                verbose_name="case and spacing",
            ),
        ),
        migrations.AddField(
            model_name="summary",
            name="shown",
            field=models.JSONField(blank=True, help_text="What workers read, if launching restyled it.", null=True),
        ),
    ]
