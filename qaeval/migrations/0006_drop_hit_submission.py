from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("qaeval", "0005_fill_the_ledger")]
    operations = [migrations.DeleteModel(name="HitSubmission")]
