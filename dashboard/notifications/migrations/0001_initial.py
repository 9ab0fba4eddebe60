import django.db.models.deletion
from django.db import migrations, models

import dashboard.notifications.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("cameras", "0001_initial"),
        ("incidents", "0001_initial"),
        ("sites", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Contact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("sealed_url", models.TextField()),
                ("service", models.CharField(max_length=100)),
                ("saved_from", models.CharField(max_length=300)),
                ("topics", models.JSONField(default=dashboard.notifications.models.default_topics)),
                (
                    "language",
                    models.CharField(
                        choices=[("en", "English"), ("zh-hans", "简体中文")],
                        default="en",
                        max_length=10,
                    ),
                ),
                ("with_picture", models.BooleanField(default=False)),
                ("enabled", models.BooleanField(default=True)),
                (
                    "shifts",
                    models.ManyToManyField(blank=True, related_name="contacts", to="sites.shift"),
                ),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="contacts",
                        to="sites.site",
                    ),
                ),
            ],
            options={
                "ordering": ["site__name", "name"],
            },
        ),
        migrations.CreateModel(
            name="ContactPeriod",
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
                    "contact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="periods",
                        to="notifications.contact",
                    ),
                ),
            ],
            options={
                "ordering": ["start", "pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Outage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.DateTimeField()),
                (
                    "camera",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="cameras.camera"
                    ),
                ),
                (
                    "worker",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="cameras.worker"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "event",
                    models.CharField(
                        choices=[
                            ("fall", "Fall"),
                            ("stayed_down", "Fall, stayed down"),
                            ("unanswered", "Fall not acknowledged"),
                            ("intrusion", "Intrusion"),
                            ("gear", "Missing gear"),
                            ("blind", "Camera blind"),
                            ("dead", "Worker dead"),
                            ("back", "Working again"),
                        ],
                        max_length=12,
                    ),
                ),
                ("about", models.CharField(max_length=36)),
                ("subject", models.CharField(max_length=255)),
                ("detail", models.TextField(blank=True)),
                ("at", models.DateTimeField()),
                ("due_at", models.DateTimeField()),
                ("claim", models.UUIDField(null=True)),
                ("claimed_until", models.DateTimeField(null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("sent_at", models.DateTimeField(null=True)),
                (
                    "contact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notifications",
                        to="notifications.contact",
                    ),
                ),
                (
                    "incident",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="incidents.incident",
                    ),
                ),
            ],
            options={
                "ordering": ["-at", "-id"],
                "indexes": [
                    models.Index(
                        condition=models.Q(("sent_at", None)),
                        fields=["due_at"],
                        name="notification_due",
                    ),
                    models.Index(
                        fields=["contact", "event", "-sent_at"], name="notification_last_sent"
                    ),
                    models.Index(fields=["-at", "-id"], name="notification_newest"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("about", "contact", "event"), name="told_once")
                ],
            },
        ),
    ]
