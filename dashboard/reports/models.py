from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import ScopedQuerySet
from dashboard.audit.log import Settings
from dashboard.cameras.models import Camera
from dashboard.sites.models import NAME_LENGTH, Site


class Tally(models.Model):
    """Milliseconds in one place of one camera's picture, in the part of an hour that is one shift's.

    The time that the camera was due to be watched, and was, stands in the row with no zone.
    """

    site = models.ForeignKey(Site, models.CASCADE, db_index=False)
    camera = models.ForeignKey(Camera, models.SET_NULL, null=True, db_index=False)
    day = models.DateField()
    hour = models.PositiveSmallIntegerField()
    shift = models.CharField(max_length=40, blank=True)
    zone = models.CharField(max_length=NAME_LENGTH, blank=True)
    camera_name = models.CharField(max_length=NAME_LENGTH)  # outlives the camera
    origin = models.CharField(max_length=10)
    due_ms = models.BigIntegerField(default=0)
    monitored_ms = models.BigIntegerField(default=0)
    person_ms = models.BigIntegerField(default=0)
    helmet_worn_ms = models.BigIntegerField(default=0)
    helmet_missing_ms = models.BigIntegerField(default=0)
    gloves_worn_ms = models.BigIntegerField(default=0)
    gloves_missing_ms = models.BigIntegerField(default=0)
    belt_worn_ms = models.BigIntegerField(default=0)
    belt_missing_ms = models.BigIntegerField(default=0)
    work_clothes_worn_ms = models.BigIntegerField(default=0)
    work_clothes_missing_ms = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["camera", "day", "hour", "shift", "zone"], name="one_tally_per_place"
            )
        ]
        indexes = [models.Index(fields=["site", "origin", "day"], name="tally_by_day")]

    def __str__(self) -> str:
        return f"{self.camera_name} on {self.day}"


class Ledger(models.Model):
    """How far a site's cameras' spells have been entered in the tallies."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True)
    booked_until = models.DateTimeField()

    def __str__(self) -> str:
        return f"Booked until {self.booked_until}"


class Receipt(models.Model):
    """Of a timesheet, so that one that is delivered twice counts once."""

    id = models.UUIDField(primary_key=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return str(self.id)


class Digest(models.Model):
    """The sums of a run of days. It holds while those days' revisions add up to its own."""

    site = models.ForeignKey(Site, models.CASCADE, db_index=False)
    first_day = models.DateField()
    days = models.PositiveSmallIntegerField()
    revision = models.PositiveBigIntegerField()
    sums = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["site", "first_day", "days"], name="one_digest_per_run")
        ]

    def __str__(self) -> str:
        return f"{self.days} days from {self.first_day}"


class Every(models.TextChoices):
    DAY = "day", _("Every day")
    WEEK = "week", _("Every Monday")
    MONTH = "month", _("On the first of the month")


class Subscription(models.Model):
    site = models.ForeignKey(Site, models.CASCADE, related_name="subscriptions")
    recipients = models.JSONField(default=list)
    every = models.CharField(max_length=5, choices=Every, default=Every.WEEK)
    language = models.CharField(max_length=10, choices=settings.LANGUAGES, default="en")
    next_day = models.DateField()  # the one after those that the next report covers
    not_before = models.DateTimeField(default=timezone.now)  # while one is sent, or after a failure
    sent_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    objects = ScopedQuerySet["Subscription"].as_manager()

    class Meta:
        ordering = ["site__name", "pk"]

    def __str__(self) -> str:
        return ", ".join(self.recipients)

    def settings(self) -> Settings:
        return {"To": str(self), "Every": self.every, "Language": self.language}
