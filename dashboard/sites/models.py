from collections.abc import Iterable
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _
from tzlocal import get_localzone_name

from dashboard.accounts.models import ScopedQuerySet
from dashboard.audit.log import Settings, yes_no
from dashboard.sites.calendar import Calendar
from dashboard.sites.periods import Period, any_holds
from dashboard.wording import in_english
from detector.sources import Networks

NAME_LENGTH = 80


class SiteQuerySet(ScopedQuerySet["Site"]):
    def first_or_new(self) -> Site:
        first = self.order_by("pk").first()
        return first or self.create(name="Main site", time_zone=get_localzone_name() or "UTC")


class Site(models.Model):
    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    time_zone = models.CharField(max_length=64)
    blur_faces = models.BooleanField(default=True)
    trains_on_faces = models.BooleanField(default=False, db_default=False)
    keep_pictures_days = models.PositiveSmallIntegerField(
        default=30, validators=[MinValueValidator(1), MaxValueValidator(3650)]
    )
    keep_statistics_days = models.PositiveSmallIntegerField(
        default=1095, validators=[MinValueValidator(1), MaxValueValidator(10950)]
    )
    camera_networks = models.TextField(blank=True)  # in CIDR notation, one to a line

    objects = SiteQuerySet.as_manager()
    site_path = "pk"

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def calendar(self) -> Calendar:
        return Calendar(self.zone, [(shift.name, shift.period) for shift in self.shifts.all()])

    @property
    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)

    @property
    def networks(self) -> Networks:
        return Networks(tuple(self.camera_networks.split()))

    @property
    def privacy(self) -> dict[str, Any]:
        """Its part of a camera's `Rules`."""
        return {"blur_faces": self.blur_faces, "trains_on_faces": self.trains_on_faces}

    def written(self, at: datetime) -> str:
        return f"{at.astimezone(self.zone):%Y-%m-%d %H:%M %Z}"

    @in_english()
    def settings(self) -> Settings:
        return {
            "Name": self.name,
            "Time zone": self.time_zone,
            "Shifts": "; ".join(map(str, self.shifts.all())),
            "Blur faces": yes_no(self.blur_faces),
            "Unblurred training frames": yes_no(self.trains_on_faces),
            "Days to keep pictures": self.keep_pictures_days,
            "Days to keep statistics": self.keep_statistics_days,
            "Camera networks": ", ".join(self.networks.allowed),
        }


class DayQuerySet(models.QuerySet["Day"]):
    def touch(self, site_id: int | None, days: Iterable[date]) -> None:
        """To be the last write of a transaction that changes a figure, so that none can deadlock."""
        for day in sorted(set(days)) if site_id else ():
            row = self.filter(site_id=site_id, date=day)
            if not row.update(revision=F("revision") + 1):
                self.get_or_create(site_id=site_id, date=day)
                row.update(revision=F("revision") + 1)


class Day(models.Model):
    """Counts the changes to one day's figures, so that sums made of them are known to be stale."""

    site = models.ForeignKey(Site, models.CASCADE)
    date = models.DateField()
    revision = models.PositiveBigIntegerField(default=0)

    objects = DayQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["site", "date"], name="one_row_per_day")]

    def __str__(self) -> str:
        return str(self.date)


class Weekly(models.Model):
    days = models.JSONField(default=list)
    start = models.TimeField()
    end = models.TimeField()

    class Meta:
        abstract = True
        ordering = ["start", "pk"]

    def __str__(self) -> str:
        return self.times

    @property
    def period(self) -> Period:
        return Period(tuple(self.days), self.start, self.end)

    @property
    def times(self) -> str:
        return self.period.worded(_)


class Scheduled(models.Model):
    """It holds during its shifts and periods, and with none of either always."""

    shifts: Any
    periods: Any

    class Meta:
        abstract = True

    @property
    def weekly(self) -> list[Weekly]:
        return [*self.shifts.all(), *self.periods.all()]

    @property
    def schedule(self) -> str:
        return "; ".join(map(str, self.weekly)) or _("Always")

    def holds(self, at: datetime, zone: ZoneInfo) -> bool:
        return any_holds([weekly.period for weekly in self.weekly], at, zone)


class Shift(Weekly):
    site = models.ForeignKey(Site, models.CASCADE, related_name="shifts")
    name = models.CharField(max_length=40)

    def __str__(self) -> str:
        return f"{self.name} ({self.times})"
