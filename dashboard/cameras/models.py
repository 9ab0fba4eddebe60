from datetime import datetime, timedelta
from itertools import count
from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Now

from dashboard.accounts.models import ScopedQuerySet
from dashboard.cameras import encryption
from dashboard.cameras.addresses import MAX_LENGTH, Address
from detector.vocabulary import Item, Rules

LEASE = timedelta(seconds=9)
LIVE_WITHIN = timedelta(seconds=5)
CONNECTING_FOR = timedelta(seconds=10)
NAME_LENGTH = 80


class WorkerQuerySet(ScopedQuerySet["Worker"]):
    def alive(self) -> Self:
        return self.filter(seen_at__gt=Now() - LEASE)

    def gear_labels(self) -> dict[Item, str]:
        """Each check's name, marked if it is low-confidence on any running worker."""
        doubted = {
            item
            for items in self.alive().values_list("low_confidence", flat=True)
            for item in items
        }
        return {
            item: f"{item.label} (low confidence)" if item in doubted else item.label
            for item in Item
        }


class Worker(models.Model):
    id = models.UUIDField(primary_key=True)
    host = models.CharField(max_length=255)
    device = models.CharField(max_length=255)
    low_confidence = models.JSONField(default=list)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.host}: {self.device}"


class State(models.TextChoices):
    LIVE = "live"
    CONNECTING = "connecting"
    OFFLINE = "offline"
    UNWATCHED = "unwatched", "No worker"
    OFF = "off", "Switched off"


class CameraQuerySet(ScopedQuerySet["Camera"]):
    def with_state(self) -> Self:
        """Leases and health are timed by the database's clock alone, so that hosts need not agree."""
        return self.annotate(now=Now())

    def free_name(self, wanted: str) -> str:
        wanted = wanted[: NAME_LENGTH - 5]
        taken = set(self.values_list("name", flat=True))
        names = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
        return next(name for name in names if name not in taken)


def default_gear() -> list[str]:
    return [Item.HELMET.value, Item.WORK_CLOTHES.value]


class Camera(models.Model):
    # Set by admins.
    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    address = models.CharField(max_length=MAX_LENGTH)
    username = models.TextField(blank=True)
    encrypted_password = models.TextField(blank=True)
    required_gear = models.JSONField(default=default_gear, blank=True)
    down_after_s = models.PositiveIntegerField(
        default=int(Rules().down_after_s),
        validators=[MinValueValidator(5), MaxValueValidator(3600)],
    )
    enabled = models.BooleanField(default=True)
    is_demo = models.BooleanField(default=False)

    # Set by the worker that holds the lease.
    worker = models.ForeignKey(Worker, models.SET_NULL, null=True)
    lease_epoch = models.PositiveBigIntegerField(default=0)
    leased_at = models.DateTimeField(null=True)
    leased_until = models.DateTimeField(null=True)
    analysed_at = models.DateTimeField(null=True)
    problem = models.TextField(blank=True)

    # Set by open live pages: pictures are encoded only while someone looks.
    watched_until = models.DateTimeField(null=True)

    objects = CameraQuerySet.as_manager()
    now: datetime  # from `with_state`

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def save_settings(self) -> None:
        """Leaves alone the fields that a worker may have changed since this row was read."""
        fields = [
            "name",
            "address",
            "username",
            "encrypted_password",
            "required_gear",
            "down_after_s",
            "enabled",
        ]
        self.save(update_fields=fields if self.pk else None)

    def set_address(self, address: Address) -> None:
        self.address, self.username = address.location, address.username
        self.encrypted_password = encryption.encrypt(address.password)

    @property
    def source(self) -> Address:
        return Address(
            self.address, self.username, encryption.decrypt(self.encrypted_password) or ""
        )

    @property
    def password_is_lost(self) -> bool:
        return encryption.decrypt(self.encrypted_password) is None

    @property
    def required(self) -> tuple[Item, ...]:
        return tuple(item for item in Item if item in self.required_gear)

    @property
    def state(self) -> State:
        """Live means recently analysed frames, so that nothing that has died can look safe."""
        if not self.enabled:
            return State.OFF
        if not (self.leased_at and self.leased_until and self.leased_until > self.now):
            return State.UNWATCHED
        if self.analysed_at and self.now - self.analysed_at < LIVE_WITHIN:
            return State.LIVE
        if not self.problem and self.now - self.leased_at < CONNECTING_FOR:
            return State.CONNECTING
        return State.OFFLINE

    @property
    def explanation(self) -> str:
        match self.state:
            case State.OFFLINE:
                return self.problem or "No pictures are being analysed"
            case State.UNWATCHED:
                return "Waiting for a worker to take this camera"
            case _:
                return ""
