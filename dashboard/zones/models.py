from collections import defaultdict
from collections.abc import Collection
from statistics import fmean
from typing import Self

from django.db import models
from django.db.models import Prefetch
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import ScopedQuerySet
from dashboard.audit.log import Settings, yes_no
from dashboard.cameras.models import Camera
from dashboard.sites.models import Scheduled, Shift, Weekly
from dashboard.wording import in_english, listed, translated
from dashboard.zones import outlines
from dashboard.zones.plan import Plan, Timed
from detector import rules
from detector.rules import ZoneKind
from detector.vocabulary import Item, Kind

KIND_LABELS = {
    ZoneKind.GEAR.value: _("Required gear"),
    ZoneKind.KEEP_OUT.value: _("Keep out"),
    ZoneKind.IGNORE.value: _("Ignore area"),
    ZoneKind.MASK.value: _("Privacy mask"),
}


class ZoneQuerySet(ScopedQuerySet["Zone"]):
    def in_full(self) -> Self:
        permits = Prefetch("permits", Permit.objects.running())
        return self.prefetch_related("shifts", "periods", permits)


class Zone(Scheduled):
    camera = models.ForeignKey(Camera, models.CASCADE, related_name="zones")
    name = models.CharField(max_length=80)
    kind = models.CharField(max_length=10, choices=KIND_LABELS, default=ZoneKind.GEAR.value)
    outline = models.JSONField(default=list)  # corners, from 0 to 1 across and down
    required_gear = models.JSONField(default=list, blank=True)
    ignores_falls = models.BooleanField(default=False)
    is_trial = models.BooleanField(default=False)
    shifts = models.ManyToManyField(Shift, related_name="zones", blank=True)
    version = models.PositiveIntegerField(default=0)

    objects = ZoneQuerySet.as_manager()
    site_path = "camera__site"

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def required(self) -> list[Item]:
        return [item for item in Item if item in self.required_gear]

    @property
    def raises(self) -> tuple[Kind, ...]:
        if self.kind == ZoneKind.KEEP_OUT:
            return (Kind.INTRUSION,)
        return tuple(item.violation for item in self.required)

    @property
    def permissible(self) -> list[Kind]:
        """What a permit can lift here: the zone's own rules, and the camera's."""
        own = (*self.raises, *(item.violation for item in self.camera.required))
        return [*dict.fromkeys(own)] if self.raises else []

    @property
    def points(self) -> str:
        return outlines.as_text(self.outline)

    @property
    def label_at(self) -> list[float]:
        return [fmean(axis) for axis in zip(*self.outline, strict=True)]

    @property
    def summary(self) -> str:
        if gear := listed(translated(item.label).lower() for item in self.required):
            return gettext("Requires %(gear)s") % {"gear": gear}
        if self.ignores_falls:
            return gettext("%(kind)s, for falls too") % {"kind": self.get_kind_display()}
        return self.get_kind_display()

    @property
    def statement(self) -> str:
        """As the privacy page has it."""
        trial, lasting = gettext("%(name)s: %(rule)s, as a trial"), gettext("%(name)s: %(rule)s")
        text = (trial if self.is_trial else lasting) % {"name": self, "rule": self.summary.lower()}
        return f"{text}; {self.schedule}" if self.weekly else text

    @in_english()
    def settings(self) -> Settings:
        return {
            "Name": self.name,
            "Rule": self.summary,
            "Outline": self.points,
            "When": self.schedule,
            "Trial": yes_no(self.is_trial),
        }

    def timed(self) -> Timed:
        zone = rules.Zone(
            ZoneKind(self.kind),
            tuple((x, y) for x, y in self.outline),
            self.raises,
            is_trial=self.is_trial,
            ignores_falls=self.ignores_falls,
            id=self.pk,
            name=self.name,
            version=self.version,
        )
        permits = tuple((Kind(permit.kind), permit.until) for permit in self.permits.all())
        return Timed(zone, tuple(weekly.period for weekly in self.weekly), permits)


class ZonePeriod(Weekly):
    zone = models.ForeignKey(Zone, models.CASCADE, related_name="periods")


class PermitQuerySet(ScopedQuerySet["Permit"]):
    def running(self) -> Self:
        return self.filter(until__gt=timezone.now())


class Permit(models.Model):
    zone = models.ForeignKey(Zone, models.CASCADE, related_name="permits")
    kind = models.CharField(max_length=20, choices=[(kind.value, kind.label) for kind in Kind])
    reason = models.CharField(max_length=300)
    issued_by = models.CharField(max_length=150)
    issued_at = models.DateTimeField(default=timezone.now)
    until = models.DateTimeField()

    objects = PermitQuerySet.as_manager()
    site_path = "zone__camera__site"

    class Meta:
        ordering = ["until", "pk"]

    def __str__(self) -> str:
        return f"Permit for {self.get_kind_display().lower()} in {self.zone} on {self.zone.camera}"

    @in_english()
    def settings(self) -> Settings:
        return {"Until": self.zone.camera.site.written(self.until), "Reason": self.reason}


def plans_of(camera_ids: Collection[int | None]) -> defaultdict[int | None, Plan]:
    plans = defaultdict[int | None, Plan](Plan)
    for zone in Zone.objects.filter(camera__in=camera_ids).select_related("camera__site").in_full():
        zones = (*plans[zone.camera_id].zones, zone.timed())
        plans[zone.camera_id] = Plan(zone.camera.site.time_zone, zones)
    return plans
