import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("cameras", "0001_initial"),
        ("sites", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Zone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("gear", "Required gear"),
                            ("keep_out", "Keep out"),
                            ("ignore", "Ignore area"),
                            ("mask", "Privacy mask"),
                        ],
                        default="gear",
                        max_length=10,
                    ),
                ),
                ("outline", models.JSONField(default=list)),
                ("required_gear", models.JSONField(blank=True, default=list)),
                ("ignores_falls", models.BooleanField(default=False)),
                ("is_trial", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=0)),
                (
                    "camera",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="zones",
                        to="cameras.camera",
                    ),
                ),
                (
                    "shifts",
                    models.ManyToManyField(blank=True, related_name="zones", to="sites.shift"),
                ),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Permit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("no_helmet", "No helmet"),
                            ("no_gloves", "No gloves"),
                            ("no_belt", "No belt"),
                            ("no_work_clothes", "No work clothes"),
                            ("fall", "Fall"),
                            ("person_down", "Person down"),
                            ("intrusion", "Intrusion"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.CharField(max_length=300)),
                ("issued_by", models.CharField(max_length=150)),
                ("issued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("until", models.DateTimeField()),
                (
                    "zone",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="permits",
                        to="zones.zone",
                    ),
                ),
            ],
            options={
                "ordering": ["until", "pk"],
            },
        ),
        migrations.CreateModel(
            name="ZonePeriod",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("days", models.JSONField(default=list)),
                ("start", models.TimeField()),
                ("end", models.TimeField()),
                (
                    "zone",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="periods",
                        to="zones.zone",
                    ),
                ),
            ],
            options={
                "ordering": ["start", "pk"],
                "abstract": False,
            },
        ),
    ]
