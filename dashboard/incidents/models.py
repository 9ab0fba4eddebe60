from datetime import timedelta
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import ScopedQuerySet
from dashboard.audit.log import Settings
from dashboard.cameras.models import Camera
from dashboard.cameras.templatetags.spans import span
from dashboard.sites.models import NAME_LENGTH, Site
from detector.vocabulary import Kind

KIND_LABELS = {kind.value: _(kind.label) for kind in Kind}
STAYED_DOWN = _("Fall, stayed down")
NOTE_LENGTH = 500
SUMMED_BY = [
    "origin",
    "camera_name",
    "zone",
    "rule_zone",
    "hour",
    "shift",
    "kind",
    "low_confidence",
    "waited_s",
    "review",
]
CLIP_EXPECTED_FOR = timedelta(minutes=5)


class Origin(models.TextChoices):
    LIVE = "live", _("Live")
    TRIAL = "trial", _("Trial")
    UPLOAD = "upload", _("Upload")
    DEMO = "demo", _("Demo")


class Status(models.TextChoices):
    NEW = "new", _("New")
    ACKNOWLEDGED = "acknowledged", _("Acknowledged")
    RESOLVED = "resolved", _("Resolved")


class Review(models.TextChoices):
    UNREVIEWED = "unreviewed", _("Unreviewed")
    CONFIRMED = "confirmed", _("Confirmed")
    FALSE = "false", _("False")
    EXEMPT = "exempt", _("Exempt")


WATCHED = (Origin.LIVE, Origin.DEMO)  # those that reach the live page


class Clip(models.Model):
    """Incidents on one camera that are raised within seconds of each other share one."""

    id = models.UUIDField(primary_key=True)
    site = models.ForeignKey(Site, models.PROTECT)
    starts_at = models.DateTimeField()
    file = models.FileField()
    size = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        indexes = [models.Index(fields=["starts_at"], name="clip_by_age")]

    def __str__(self) -> str:
        return f"Clip from {self.starts_at}"


class MuteQuerySet(ScopedQuerySet["Mute"]):
    def running(self) -> Self:
        return self.filter(until__gt=timezone.now())


class Mute(models.Model):
    camera = models.ForeignKey(Camera, models.CASCADE)
    kind = models.CharField(max_length=20, choices=KIND_LABELS)
    spot = models.JSONField()
    set_by = models.CharField(max_length=150)
    until = models.DateTimeField()

    objects = MuteQuerySet.as_manager()
    site_path = "camera__site"

    def __str__(self) -> str:
        return f"Mute of {Kind(self.kind).label.lower()} on {self.camera}"

    def settings(self) -> Settings:
        return {"Until": self.camera.site.written(self.until)}


class IncidentQuerySet(ScopedQuerySet["Incident"]):
    def unresolved(self) -> Self:
        return self.filter(status__in=[Status.NEW, Status.ACKNOWLEDGED])

    def alerting(self) -> Self:
        return self.unresolved().filter(mute=None, origin__in=WATCHED)

    def alarms(self) -> Self:
        return self.alerting().filter(low_confidence=False)

    def to_review(self) -> Self:
        return self.alerting().filter(low_confidence=True)


class Incident(models.Model):
    # Set by the worker. The id is that of its finding.
    id = models.UUIDField(primary_key=True)
    kind = models.CharField(max_length=20, choices=KIND_LABELS)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.LIVE)
    site = models.ForeignKey(Site, models.PROTECT, null=True, db_index=False)
    camera = models.ForeignKey(Camera, models.SET_NULL, null=True, db_index=False)
    camera_name = models.CharField(max_length=NAME_LENGTH)  # outlives the camera
    upload = models.ForeignKey(
        "uploads.Upload", models.PROTECT, null=True, related_name="incidents"
    )
    zone = models.CharField(max_length=NAME_LENGTH, blank=True)  # in which its person stood
    started_at = models.DateTimeField()
    raised_at = models.DateTimeField()
    last_seen_at = models.DateTimeField()
    escalated_at = models.DateTimeField(null=True)  # someone who fell has stayed down
    ended_at = models.DateTimeField(null=True)
    # The `Moment` of `raised_at`.
    day = models.DateField()
    hour = models.PositiveSmallIntegerField()
    shift = models.CharField(max_length=40, blank=True)
    snapshot = models.FileField(blank=True)
    snapshot_size = models.PositiveIntegerField(db_default=0)
    snapshot_sha256 = models.CharField(max_length=64, db_default="")
    snapshot_deleted = models.BooleanField(default=False)  # for its age, or to make room
    clip = models.ForeignKey(Clip, models.SET_NULL, null=True)
    clip_lost = models.BooleanField(db_default=False)  # to a full disk
    spot = models.JSONField(null=True)  # the person's box, from 0 to 1 across and down
    # What raised it, as it was then.
    rule = models.JSONField(default=dict)
    rule_zone = models.CharField(max_length=NAME_LENGTH, db_default="")  # its name, to sum by
    model_version = models.CharField(max_length=32, blank=True)
    low_confidence = models.BooleanField(default=False)
    # Box and clothes' colours, to know the person again after a restart. None once it is surely over.
    trace = models.JSONField(null=True, default=dict)

    # Set by people, whose names outlive their accounts.
    status = models.CharField(max_length=12, choices=Status, default=Status.NEW)
    review = models.CharField(max_length=12, choices=Review, default=Review.UNREVIEWED)
    acknowledged_at = models.DateTimeField(null=True)
    acknowledged_by = models.CharField(max_length=150, blank=True)
    waited_s = models.PositiveIntegerField(null=True)  # for that, coarsely, to sum by
    resolved_at = models.DateTimeField(null=True)
    resolved_by = models.CharField(max_length=150, blank=True)
    reviewed_at = models.DateTimeField(null=True)
    reviewed_by = models.CharField(max_length=150, db_default="")
    held_at = models.DateTimeField(null=True)
    held_by = models.CharField(max_length=150, db_default="")
    mute = models.ForeignKey(Mute, models.SET_NULL, null=True, related_name="incidents")

    objects = IncidentQuerySet.as_manager()

    class Meta:
        ordering = ["-raised_at", "-id"]
        indexes = [
            *(
                models.Index(fields=[name, "-raised_at", "-id"], name=f"incident_by_{name}")
                for name in (
                    "origin",
                    "site",
                    "camera",
                    "zone",
                    "shift",
                    "kind",
                    "status",
                    "review",
                )
            ),
            models.Index(fields=["site", "day"], name="incident_by_day"),
            # All that a camera's report reads, since its rows lie scattered among all others'.
            models.Index(fields=["camera", "day", *SUMMED_BY], name="incident_summed"),
            models.Index(
                fields=["raised_at", "snapshot_size"],
                name="incident_pictured",
                condition=~Q(snapshot="") & Q(held_at=None),
            ),
            models.Index(
                fields=["-raised_at"], name="incident_held", condition=Q(held_at__isnull=False)
            ),
            models.Index(
                fields=["last_seen_at"], name="incident_ongoing", condition=Q(trace__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"{Kind(self.kind).label} at {self.camera_name}"

    def get_absolute_url(self) -> str:
        return reverse("incident", args=[self.pk])

    @property
    def label(self) -> str:
        return str(STAYED_DOWN if self.escalated_at else self.get_kind_display())

    @property
    def expects_clip(self) -> bool:
        is_recent = timezone.now() - self.raised_at < CLIP_EXPECTED_FOR
        return is_recent and not (self.clip_id or self.clip_lost or self.upload_id)

    @property
    def offset(self) -> timedelta | None:
        """How far into its uploaded video it began."""
        if not self.upload:
            return None
        return timedelta(seconds=int((self.started_at - self.upload.at).total_seconds()))

    @property
    def needs_review(self) -> bool:
        return self.low_confidence or self.origin not in WATCHED

    @property
    def is_urgent(self) -> bool:
        return Kind(self.kind).is_urgent

    @property
    def duration(self) -> str:
        return span(self.ended_at - self.started_at) if self.ended_at else str(_("Ongoing"))


class SampleQuerySet(models.QuerySet["Sample"]):
    def usable(self) -> Self:
        """Those of reviewed incidents. Faces are out from the moment that their site says so."""
        allowed = Q(is_blurred=True) | Q(incident__site__trains_on_faces=True)
        return self.filter(allowed).exclude(incident__review=Review.UNREVIEWED)


class Sample(models.Model):
    """An incident's frame without marks, for training. It counts in the snapshot's size, and goes with it."""

    incident = models.OneToOneField(Incident, models.CASCADE, primary_key=True)
    file = models.FileField()
    size = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)  # the same for incidents that were raised on one frame
    is_blurred = models.BooleanField(db_index=True)
    labels = models.JSONField()  # each a `Label`

    objects = SampleQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Frame of {self.incident}"


class Note(models.Model):
    incident = models.ForeignKey(Incident, models.CASCADE, related_name="notes")
    author = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)
    text = models.CharField(max_length=NOTE_LENGTH)

    class Meta:
        ordering = ["at", "pk"]

    def __str__(self) -> str:
        return self.text
