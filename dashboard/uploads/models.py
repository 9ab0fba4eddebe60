from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import ScopedQuerySet
from dashboard.claims import Claimable
from dashboard.sites.models import NAME_LENGTH, Site


class State(models.TextChoices):
    NEW = "new", _("Being checked")
    CHECKED = "checked", _("Waiting")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


OPEN = (State.NEW, State.CHECKED)


class Upload(Claimable):
    site = models.ForeignKey(Site, models.PROTECT, null=True, related_name="uploads")
    name = models.CharField(max_length=NAME_LENGTH)
    file = models.FileField(blank=True)  # not blurred, so never served, and deleted once analysed
    required_gear = models.JSONField(default=list)
    uploaded_by = models.CharField(max_length=150)
    at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=10, choices=State, default=State.NEW, db_index=True)
    message = models.TextField(blank=True)
    result = models.JSONField(null=True)
    picture = models.BinaryField(default=b"")  # a photo, blurred and marked

    objects = ScopedQuerySet["Upload"].as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def is_running(self) -> bool:
        return self.is_claimed and self.state == State.CHECKED
