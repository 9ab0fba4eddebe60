import uuid

import django.core.validators
import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models

import dashboard.cameras.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("sites", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Camera",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("purpose", models.CharField(blank=True, max_length=300)),
                ("sealed_address", models.TextField()),
                ("address", models.TextField()),
                ("substream", models.TextField(blank=True)),
                ("username", models.TextField(blank=True)),
                (
                    "rotation",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "None"),
                            (90, "90° clockwise"),
                            (180, "180°"),
                            (270, "90° anticlockwise"),
                        ],
                        default=0,
                        error_messages={"invalid_choice": "Write 0, 90, 180 or 270."},
                    ),
                ),
                ("pans", models.BooleanField(default=False)),
                (
                    "required_gear",
                    models.JSONField(blank=True, default=dashboard.cameras.models.default_gear),
                ),
                (
                    "down_after_s",
                    models.PositiveIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(3600),
                        ],
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
                ("is_demo", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=0)),
                ("still_number", models.PositiveIntegerField(default=0)),
                ("aim_number", models.PositiveIntegerField(default=0)),
                ("lease_epoch", models.PositiveBigIntegerField(default=0)),
                ("leased_at", models.DateTimeField(null=True)),
                ("leased_until", models.DateTimeField(null=True)),
                ("analysed_at", models.DateTimeField(null=True)),
                ("problem", models.TextField(blank=True)),
                ("fault", models.CharField(blank=True, max_length=12)),
                ("watched_until", models.DateTimeField(null=True)),
                ("watched_px", models.PositiveSmallIntegerField(default=0)),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="cameras",
                        to="sites.site",
                    ),
                ),
            ],
            options={
                "ordering": ["site__name", "name"],
            },
        ),
        migrations.CreateModel(
            name="Refusal",
            fields=[
                ("fingerprint", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("host", models.CharField(max_length=255)),
                ("device", models.CharField(max_length=255)),
                ("low_confidence", models.JSONField(default=list)),
                (
                    "joined_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="View",
            fields=[
                (
                    "camera",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="cameras.camera",
                    ),
                ),
                ("scene", models.BinaryField(default=b"")),
                ("heights", models.JSONField(default=list)),
                ("profile", models.JSONField(default=list)),
                ("still", models.BinaryField(default=b"")),
                ("still_number", models.PositiveIntegerField(null=True)),
                ("still_at", models.DateTimeField(null=True)),
                ("width", models.PositiveIntegerField(default=0)),
                ("height", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Probe",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("sealed_address", models.TextField()),
                ("rotation", models.PositiveSmallIntegerField()),
                (
                    "asked_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("taken", models.BooleanField(default=False)),
                ("streams", models.JSONField(null=True)),
                ("still", models.BinaryField(default=b"")),
                (
                    "camera",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="cameras.camera"
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="sites.site"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Spell",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("camera_name", models.CharField(max_length=80)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("live", "Live"),
                            ("connecting", "Connecting"),
                            ("offline", "Offline"),
                            ("unwatched", "No worker"),
                            ("off", "Switched off"),
                            ("dark", "Dark or covered"),
                            ("smeared", "Smeared"),
                            ("frozen", "Frozen"),
                            ("moved", "Moved"),
                            ("overloaded", "Overloaded"),
                        ],
                        max_length=12,
                    ),
                ),
                ("explanation", models.TextField(blank=True)),
                ("started_at", models.DateTimeField()),
                ("until", models.DateTimeField()),
                (
                    "camera",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="spells",
                        to="cameras.camera",
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="sites.site"),
                ),
            ],
            options={
                "ordering": ["-started_at", "-id"],
            },
        ),
        migrations.AddField(
            model_name="camera",
            name="spell",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="cameras.spell",
            ),
        ),
        migrations.AddField(
            model_name="camera",
            name="worker",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to="cameras.worker"
            ),
        ),
        migrations.AddIndex(
            model_name="spell",
            index=models.Index(fields=["camera", "-started_at"], name="spell_by_camera"),
        ),
        migrations.AddConstraint(
            model_name="camera",
            constraint=models.UniqueConstraint(fields=("site", "name"), name="one_name_per_site"),
        ),
    ]
