from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from dashboard.accounts.models import ScopedQuerySet
from dashboard.cameras.models import Camera
from dashboard.cameras.templatetags.spans import span
from dashboard.sites.models import NAME_LENGTH, Site
from detector.vocabulary import Kind

KIND_CHOICES = [(kind.value, kind.label) for kind in Kind]


class Origin(models.TextChoices):
    LIVE = "live"
    TRIAL = "trial"
    DEMO = "demo"


class Status(models.TextChoices):
    NEW = "new"
    ACKNOWLEDGED = "acknowledged"
    RESOLVED = "resolved"


class Review(models.TextChoices):
    UNREVIEWED = "unreviewed"
    CONFIRMED = "confirmed"
    FALSE = "false"


class IncidentQuerySet(ScopedQuerySet["Incident"]):
    def unresolved(self) -> Self:
        return self.filter(status__in=[Status.NEW, Status.ACKNOWLEDGED])

    def alerting(self) -> Self:
        return self.unresolved().exclude(origin=Origin.TRIAL)

    def alarms(self) -> Self:
        return self.alerting().filter(low_confidence=False)

    def to_review(self) -> Self:
        return self.alerting().filter(low_confidence=True)


class Incident(models.Model):
    # Set by the worker. The id is that of its finding.
    id = models.UUIDField(primary_key=True)
    kind = models.CharField(max_length=20, choices=KIND_CHOICES)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.LIVE)
    site = models.ForeignKey(Site, models.PROTECT, null=True)
    camera = models.ForeignKey(Camera, models.SET_NULL, null=True)
    camera_name = models.CharField(max_length=NAME_LENGTH)  # outlives the camera
    started_at = models.DateTimeField()
    raised_at = models.DateTimeField()
    last_seen_at = models.DateTimeField()
    escalated_at = models.DateTimeField(null=True)  # someone who fell has stayed down
    ended_at = models.DateTimeField(null=True)
    snapshot = models.FileField(blank=True)
    snapshot_deleted = models.BooleanField(default=False)  # for its age
    # What raised it, as it was then.
    rule = models.JSONField(default=dict)
    model_version = models.CharField(max_length=32, blank=True)
    low_confidence = models.BooleanField(default=False)
    # Box and clothes' colours, to know the person again after a restart. None once it is surely over.
    trace = models.JSONField(null=True, default=dict)

    # Set by people, whose names outlive their accounts.
    status = models.CharField(max_length=12, choices=Status, default=Status.NEW)
    review = models.CharField(max_length=12, choices=Review, default=Review.UNREVIEWED)
    acknowledged_at = models.DateTimeField(null=True)
    acknowledged_by = models.CharField(max_length=150, blank=True)
    resolved_at = models.DateTimeField(null=True)
    resolved_by = models.CharField(max_length=150, blank=True)

    objects = IncidentQuerySet.as_manager()

    class Meta:
        ordering = ["-raised_at", "-id"]
        indexes = [
            models.Index(fields=["-raised_at", "-id"], name="incident_newest"),
            models.Index(
                fields=["site", "raised_at"], name="incident_pictured", condition=~Q(snapshot="")
            ),
            models.Index(fields=["status", "kind", "-raised_at"], name="incident_by_status"),
            models.Index(
                fields=["last_seen_at"], name="incident_ongoing", condition=Q(trace__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.label} at {self.camera_name}"

    def get_absolute_url(self) -> str:
        return reverse("incident", args=[self.pk])

    @property
    def label(self) -> str:
        return "Fall, stayed down" if self.escalated_at else self.get_kind_display()

    @property
    def needs_review(self) -> bool:
        return self.low_confidence or self.origin == Origin.TRIAL

    @property
    def is_urgent(self) -> bool:
        return Kind(self.kind).is_urgent

    @property
    def duration(self) -> str:
        return "Ongoing" if self.ended_at is None else span(self.ended_at - self.started_at)
