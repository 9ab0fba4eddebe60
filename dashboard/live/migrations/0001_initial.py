import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("sites", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Handover",
            fields=[
                (
                    "site",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="sites.site",
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("author", models.CharField(blank=True, max_length=150)),
                ("at", models.DateTimeField(null=True)),
                ("version", models.PositiveIntegerField(default=0)),
            ],
        ),
    ]
