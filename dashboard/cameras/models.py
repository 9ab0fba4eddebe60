from dataclasses import asdict
from datetime import datetime, timedelta
from itertools import count
from typing import Self
from uuid import uuid4

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Exists, F, OuterRef
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import ScopedQuerySet
from dashboard.accounts.names import folded
from dashboard.audit.log import Settings, yes_no
from dashboard.cameras import encryption, paths
from dashboard.cameras.addresses import Address
from dashboard.cameras.states import EXPLANATIONS, State
from dashboard.cameras.types import Figures
from dashboard.sites.models import NAME_LENGTH, Site
from dashboard.wording import in_english, listed, translated
from detector.rules import Rules
from detector.sources import PASSWORD_RETRY_S
from detector.vocabulary import Item

LEASE = timedelta(seconds=9)
AHEAD = timedelta(seconds=5)  # that a time may seem, by a transaction that began earlier
LIVE_WITHIN = timedelta(seconds=5)
CONNECTING_FOR = timedelta(seconds=10)
ROTATIONS = {0: _("None"), 90: _("90° clockwise"), 180: "180°", 270: _("90° anticlockwise")}


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> Self:
        """A time far ahead is from before the clock was set back, and says nothing of now."""
        return self.filter(seen_at__gt=Now() - LEASE, seen_at__lt=Now() + AHEAD)

    def dead(self) -> Self:
        """Silent without having resigned, and not started again on the same host."""
        successors = self.alive().filter(host=OuterRef("host"), joined_at__gt=OuterRef("seen_at"))
        silent = self.exclude(pk__in=self.alive().values("pk"))
        return silent.filter(~Exists(successors)).order_by("seen_at")

    def doubted(self) -> list[Item]:
        """The checks that are low-confidence on any running worker."""
        lists = self.alive().values_list("low_confidence", flat=True)
        return [item for item in Item if any(item in items for items in lists)]

    def gear_labels(self) -> dict[Item, str]:
        """Each check's name, marked if it is low-confidence."""
        doubted = self.doubted()
        labels = {item: translated(item.label) for item in Item}
        return {
            item: gettext("%(gear)s (low confidence)") % {"gear": label}
            if item in doubted
            else label
            for item, label in labels.items()
        }


class Worker(models.Model):
    id = models.UUIDField(primary_key=True)
    host = models.CharField(max_length=255)
    device = models.CharField(max_length=255)
    low_confidence = models.JSONField(default=list)
    is_strained = models.BooleanField(db_default=False)  # it checks gear less often than it should
    weights = models.CharField(max_length=16, db_default="")  # their digest
    weights_problem = models.TextField(db_default="")  # why they are not the active ones
    capacity = models.FloatField(db_default=1)  # its share of the cameras is in proportion
    figures = models.JSONField(db_default=models.Value({}, models.JSONField()))  # a `Figures`
    returned_at = models.DateTimeField(null=True)  # from a time without the database
    joined_at = models.DateTimeField(db_default=Now())
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.host}: {self.device}"

    @property
    def latest_figures(self) -> Figures:
        return Figures(**self.figures)


class CameraQuerySet(ScopedQuerySet["Camera"]):
    def with_state(self) -> Self:
        """Leases and health are timed by the database's clock alone, so that hosts need not agree."""
        return self.annotate(now=Now())

    def free_name(self, wanted: str) -> str:
        wanted = wanted[: NAME_LENGTH - 5]
        taken = set(map(folded, self.values_list("name", flat=True)))
        names = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
        return next(name for name in names if folded(name) not in taken)


def default_gear() -> list[str]:
    return [Item.HELMET.value, Item.WORK_CLOTHES.value]


class Camera(models.Model):
    # Set by admins.
    site = models.ForeignKey(Site, models.PROTECT, related_name="cameras")
    name = models.CharField(max_length=NAME_LENGTH)
    purpose = models.CharField(max_length=300, blank=True)
    sealed_address = models.TextField()
    address = models.TextField()  # this and the next two are as much of it as may be shown
    substream = models.TextField(blank=True)
    username = models.TextField(blank=True)
    rotation = models.PositiveSmallIntegerField(
        choices=ROTATIONS,
        default=0,
        error_messages={"invalid_choice": _("Write 0, 90, 180 or 270.")},
    )
    pans = models.BooleanField(default=False)
    required_gear = models.JSONField(default=default_gear, blank=True)
    down_after_s = models.PositiveIntegerField(
        default=int(Rules().down_after_s),
        validators=[MinValueValidator(5), MaxValueValidator(3600)],
    )
    enabled = models.BooleanField(default=True)
    is_demo = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=0)  # of the settings above
    added_at = models.DateTimeField(default=timezone.now)

    # Counted up to ask the worker for a new still, and to take the present view as the right one.
    still_number = models.PositiveIntegerField(default=0)
    aim_number = models.PositiveIntegerField(default=0)

    # Set by the worker that holds the lease.
    worker = models.ForeignKey(Worker, models.SET_NULL, null=True)
    lease_epoch = models.PositiveBigIntegerField(default=0)
    leased_at = models.DateTimeField(null=True)
    leased_until = models.DateTimeField(null=True)
    analysed_at = models.DateTimeField(null=True)
    problem = models.TextField(blank=True)
    fault = models.CharField(max_length=12, blank=True)
    spell = models.ForeignKey("Spell", models.SET_NULL, null=True, related_name="+")  # the latest

    # Set by open live pages: pictures are encoded only while someone looks.
    watched_until = models.DateTimeField(null=True)
    watched_px = models.PositiveSmallIntegerField(default=0)

    objects = CameraQuerySet.as_manager()
    now: datetime  # from `with_state`

    class Meta:
        ordering = ["site__name", "name"]
        constraints = [models.UniqueConstraint(fields=["site", "name"], name="one_name_per_site")]

    def __str__(self) -> str:
        return self.name

    def save_settings(self) -> None:
        """Leaves alone the fields that a worker may have changed since this row was read."""
        self.version += 1
        fields = (
            "name purpose sealed_address address substream username rotation pans "
            "required_gear down_after_s enabled version"
        )
        self.save(update_fields=fields.split() if self.pk else None)

    @in_english()
    def settings(self) -> Settings:
        return {
            "Name": self.name,
            "Purpose": self.purpose,
            "Address": self.address,
            "Substream": self.substream,
            "User name": self.username,
            "Rotation": str(ROTATIONS[self.rotation]) if self.rotation else "",
            gettext_noop("Pans"): yes_no(self.pans),
            "Required gear": ", ".join(item.label for item in self.required),
            "Seconds on the floor": self.down_after_s,
            gettext_noop("Watched"): yes_no(self.enabled),
        }

    def set_address(self, address: Address) -> None:
        self.sealed_address, self.username = encryption.seal(asdict(address)), address.username
        self.address, self.substream = (
            paths.shown(url, self.name, address.password)
            for url in (address.location, address.substream)
        )

    @property
    def source(self) -> Address | None:
        """None for a new camera, and under another secret key."""
        fields = encryption.unseal(self.sealed_address)
        return fields and Address(**fields)

    def ask_for_still(self) -> None:
        Camera.objects.filter(pk=self.pk).update(still_number=F("still_number") + 1)

    def accept_view(self) -> None:
        Camera.objects.filter(pk=self.pk).update(aim_number=F("aim_number") + 1)
        View.objects.filter(camera=self).update(scene=b"", heights=[])

    @property
    def required(self) -> tuple[Item, ...]:
        return tuple(item for item in Item if item in self.required_gear)

    @property
    def watched_for(self) -> str:
        gear = (translated(item.label).lower() for item in self.required)
        return listed([gettext("Falls"), *gear])

    @property
    def is_analysed(self) -> bool:
        """By its present worker, so that a handover is a gap too."""
        if not (at := self.analysed_at):
            return False
        return abs(self.now - at) < LIVE_WITHIN and not at < (self.leased_at or at) <= self.now

    @property
    def state(self) -> State:
        """Live means recently analysed frames, so that nothing that has died can look safe."""
        if not self.enabled:
            return State.OFF
        until = self.leased_until
        if not (self.leased_at and until and self.now < until < self.now + LEASE + AHEAD):
            return State.UNWATCHED
        if self.is_analysed or self.fault == State.OVERLOADED:
            return State(self.fault or State.LIVE)
        if not self.problem and abs(self.now - self.leased_at) < CONNECTING_FOR:
            return State.CONNECTING
        return State.OFFLINE

    @property
    def explanation(self) -> str:
        """In English, as it is stored."""
        state = self.state
        return (state is State.OFFLINE and self.problem) or EXPLANATIONS.get(state, "")


class Spell(models.Model):
    """A stretch of time in one state. A camera's spells follow each other without a break."""

    site = models.ForeignKey(Site, models.CASCADE)
    camera = models.ForeignKey(Camera, models.SET_NULL, null=True, related_name="spells")
    camera_name = models.CharField(max_length=NAME_LENGTH)  # outlives the camera
    state = models.CharField(max_length=12, choices=State)
    explanation = models.TextField(blank=True)
    started_at = models.DateTimeField()
    until = models.DateTimeField()

    class Meta:
        ordering = ["-started_at", "-id"]
        indexes = [
            models.Index(fields=["camera", "-started_at"], name="spell_by_camera"),
            models.Index(fields=["site", "started_at"], name="spell_by_site"),
        ]

    def __str__(self) -> str:
        return f"{self.camera_name}: {self.get_state_display()}"

    @property
    def length(self) -> timedelta:
        return self.until - self.started_at


class View(models.Model):
    """What workers have learned of where a camera points."""

    camera = models.OneToOneField(Camera, models.CASCADE, primary_key=True)
    scene = models.BinaryField(default=b"")  # its edges, to tell when the camera has moved
    heights = models.JSONField(default=list)  # of the people seen, from top to bottom
    profile = models.JSONField(default=list)  # the same, with estimates between
    still = models.BinaryField(default=b"")  # masked and blurred, to draw zones on
    still_number = models.PositiveIntegerField(null=True)  # only the one last asked for is shown
    still_at = models.DateTimeField(null=True)
    width = models.PositiveIntegerField(default=0)  # of the analysed picture
    height = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"View of {self.camera}"


class RefusalQuerySet(models.QuerySet["Refusal"]):
    def standing(self) -> Self:
        return self.filter(at__gt=Now() - timedelta(seconds=PASSWORD_RETRY_S))

    def note(self, fingerprint: str) -> None:
        if not self.standing().filter(fingerprint=fingerprint).exists():
            self.update_or_create(fingerprint=fingerprint, defaults={"at": Now()})


class Refusal(models.Model):
    """A login that a camera refused. It binds tests and all workers, also after a restart."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    at = models.DateTimeField()

    objects = RefusalQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Refused at {self.at}"


class Probe(models.Model):
    """One press of Test, for a worker to carry out."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    site = models.ForeignKey(Site, models.CASCADE)
    camera = models.ForeignKey(Camera, models.CASCADE, null=True)  # whose masks apply
    sealed_address = models.TextField()
    rotation = models.PositiveSmallIntegerField()
    asked_at = models.DateTimeField(db_default=Now())
    taken = models.BooleanField(default=False)
    streams = models.JSONField(null=True)  # what was found of each
    still = models.BinaryField(default=b"")

    objects = ScopedQuerySet["Probe"].as_manager()

    def __str__(self) -> str:
        return f"Test at {self.site}"
