from django.db import migrations, models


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
    ]
