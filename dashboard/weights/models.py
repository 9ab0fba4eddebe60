from collections.abc import Iterable
from pathlib import Path
from typing import Self

from django.core.files.storage import default_storage
from django.db import models
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dashboard.cameras.models import Worker
from dashboard.claims import Claimable
from dashboard.sites.models import NAME_LENGTH
from dashboard.wording import translated
from detector.vocabulary import Item

NETWORKS = {"detector": _("Detector"), "pose": _("Pose network")}


class State(models.TextChoices):
    NEW = "new", _("Being checked")
    READY = "ready", _("Ready")
    REFUSED = "refused", _("Refused")


class Basis(models.Model):
    """What all weights are scored on, so that their scores compare. Only the latest counts."""

    images = models.FileField(blank=True)  # not blurred, so never served
    images_name = models.CharField(max_length=NAME_LENGTH, blank=True)
    told = models.JSONField(default=dict)  # what their class names mean
    reviews = models.JSONField(default=dict)  # by the incident's id

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.images_name


class WeightSetQuerySet(models.QuerySet["WeightSet"]):
    def installed(self) -> WeightSet:
        """Those that workers start with: the shipped ones, or SITESAFETY_WEIGHTS_DIR."""
        return self.get_or_create(folder="", defaults={"state": State.READY})[0]

    def in_turn(self) -> Self:
        """The active ones, and then those that were active before, latest first."""
        were_active = self.filter(models.Q(activated_at__isnull=False) | models.Q(folder=""))
        return were_active.order_by(F("activated_at").desc(nulls_last=True))

    def active_folder(self) -> str | None:
        active = self.in_turn().only("folder").first()
        return str(active.path) if active and active.path else None


class WeightSet(Claimable):
    """All three networks with their thresholds. Its files never change once it is ready."""

    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    folder = models.CharField(max_length=100, unique=True, blank=True)  # in the media folder
    network = models.CharField(max_length=10, choices=NETWORKS, blank=True)  # that was uploaded
    uploaded_by = models.CharField(max_length=150, blank=True)
    at = models.DateTimeField(default=timezone.now)
    activated_at = models.DateTimeField(null=True)

    state = models.CharField(max_length=10, choices=State, default=State.NEW)
    problem = models.TextField(blank=True)
    digest = models.CharField(max_length=16, blank=True)
    low_confidence = models.JSONField(default=list)
    basis = models.ForeignKey(Basis, models.SET_NULL, null=True)  # of the scores
    scores = models.JSONField(default=dict)

    objects = WeightSetQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name if self.folder else str(_("Installed weights"))

    def is_used_by(self, worker: Worker, stored: Iterable[WeightSet]) -> bool:
        """The installed ones change with an upgrade, so they are whatever was not uploaded."""
        is_uploaded = any(each.folder and each.digest == worker.weights for each in stored)
        return worker.weights == self.digest or not (self.folder or is_uploaded)

    @property
    def doubted(self) -> list[str]:
        return [translated(Item(item).label) for item in self.low_confidence]

    @property
    def path(self) -> Path | None:
        return Path(default_storage.path(self.folder)) if self.folder else None
