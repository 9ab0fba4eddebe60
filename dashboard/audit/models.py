from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import ScopedQuerySet


class Action(models.TextChoices):
    ADDED = "added", _("Added")
    CHANGED = "changed", _("Changed")
    REMOVED = "removed", _("Removed")
    TESTED = "tested", _("Tested")
    EXPORTED = "exported", _("Exported")
    VIEWED = "viewed", _("Viewed evidence")
    WATCHED = "watched", _("Watched live")


class Entry(models.Model):
    """Names are kept as text, so that they outlive what they name."""

    at = models.DateTimeField(default=timezone.now)
    site = models.ForeignKey("sites.Site", models.SET_NULL, null=True)
    site_name = models.TextField(blank=True)
    username = models.CharField(max_length=150)
    action = models.CharField(max_length=10, choices=Action)
    subject = models.TextField()
    details = models.TextField(blank=True)
    url = models.CharField(max_length=100, blank=True)

    objects = ScopedQuerySet["Entry"].as_manager()

    class Meta:
        ordering = ["-at", "-id"]
        indexes = [
            models.Index(fields=["site", "-at"], name="entry_by_site"),
            models.Index(fields=["username", "-at"], name="entry_by_user"),
            models.Index(fields=["-at", "-id"], name="entry_newest"),
        ]

    def __str__(self) -> str:
        return f"{self.username} {self.action} {self.subject}"
