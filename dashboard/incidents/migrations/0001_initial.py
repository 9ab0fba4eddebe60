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
            name="Clip",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("starts_at", models.DateTimeField()),
                ("file", models.FileField(upload_to="")),
                (
                    "site",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="sites.site"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mute",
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
                ("spot", models.JSONField()),
                ("set_by", models.CharField(max_length=150)),
                ("until", models.DateTimeField()),
                (
                    "camera",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="cameras.camera"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Incident",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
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
                (
                    "origin",
                    models.CharField(
                        choices=[("live", "Live"), ("trial", "Trial"), ("demo", "Demo")],
                        default="live",
                        max_length=10,
                    ),
                ),
                ("camera_name", models.CharField(max_length=80)),
                ("started_at", models.DateTimeField()),
                ("raised_at", models.DateTimeField()),
                ("last_seen_at", models.DateTimeField()),
                ("escalated_at", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                ("snapshot", models.FileField(blank=True, upload_to="")),
                ("snapshot_deleted", models.BooleanField(default=False)),
                ("spot", models.JSONField(null=True)),
                ("rule", models.JSONField(default=dict)),
                ("model_version", models.CharField(blank=True, max_length=32)),
                ("low_confidence", models.BooleanField(default=False)),
                ("trace", models.JSONField(default=dict, null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("acknowledged", "Acknowledged"),
                            ("resolved", "Resolved"),
                        ],
                        default="new",
                        max_length=12,
                    ),
                ),
                (
                    "review",
                    models.CharField(
                        choices=[
                            ("unreviewed", "Unreviewed"),
                            ("confirmed", "Confirmed"),
                            ("false", "False"),
                        ],
                        default="unreviewed",
                        max_length=12,
                    ),
                ),
                ("acknowledged_at", models.DateTimeField(null=True)),
                ("acknowledged_by", models.CharField(blank=True, max_length=150)),
                ("resolved_at", models.DateTimeField(null=True)),
                ("resolved_by", models.CharField(blank=True, max_length=150)),
                (
                    "camera",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="cameras.camera"
                    ),
                ),
                (
                    "clip",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="incidents.clip"
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to="sites.site"
                    ),
                ),
                (
                    "mute",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="incidents",
                        to="incidents.mute",
                    ),
                ),
            ],
            options={
                "ordering": ["-raised_at", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("author", models.CharField(max_length=150)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.CharField(max_length=500)),
                (
                    "incident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="incidents.incident",
                    ),
                ),
            ],
            options={
                "ordering": ["at", "pk"],
            },
        ),
        migrations.AddIndex(
            model_name="clip",
            index=models.Index(fields=["site", "starts_at"], name="clip_by_age"),
        ),
        migrations.AddIndex(
            model_name="incident",
            index=models.Index(fields=["-raised_at", "-id"], name="incident_newest"),
        ),
        migrations.AddIndex(
            model_name="incident",
            index=models.Index(
                condition=models.Q(("snapshot", ""), _negated=True),
                fields=["site", "raised_at"],
                name="incident_pictured",
            ),
        ),
        migrations.AddIndex(
            model_name="incident",
            index=models.Index(fields=["status", "kind", "-raised_at"], name="incident_by_status"),
        ),
        migrations.AddIndex(
            model_name="incident",
            index=models.Index(
                condition=models.Q(("trace__isnull", False)),
                fields=["last_seen_at"],
                name="incident_ongoing",
            ),
        ),
    ]
