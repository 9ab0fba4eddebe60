from django.db import models

from dashboard.sites.models import Site

HANDOVER_LENGTH = 1000


class Handover(models.Model):
    """What one shift leaves for the next."""

    site = models.OneToOneField(Site, models.CASCADE, primary_key=True)
    text = models.TextField(blank=True)
    author = models.CharField(max_length=150, blank=True)
    at = models.DateTimeField(null=True)
    version = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Handover note of {self.site}"
