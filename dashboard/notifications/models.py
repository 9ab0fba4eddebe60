from datetime import datetime, timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import ScopedQuerySet
from dashboard.audit.log import Settings, yes_no
from dashboard.cameras import encryption
from dashboard.cameras.models import Camera, Worker
from dashboard.incidents.models import KIND_LABELS, Incident
from dashboard.sites.models import NAME_LENGTH, Scheduled, Shift, Site, Weekly
from dashboard.wording import in_english
from detector.vocabulary import Kind

CLAIM_FOR, LONGEST_WAIT = timedelta(seconds=45), timedelta(minutes=6)
UNANSWERED, SILENCE = "unanswered", "silence"
TOPICS = {
    Kind.FALL.value: _("Falls and people down"),
    UNANSWERED: _("Falls that nobody acknowledges in 60 s"),
    SILENCE: _("Blind cameras and dead workers"),
    **{kind.value: KIND_LABELS[kind] for kind in Kind if not kind.is_urgent},
}


def default_topics() -> list[str]:
    return [Kind.FALL.value, SILENCE]


class ContactQuerySet(ScopedQuerySet["Contact"]):
    def in_full(self) -> Self:
        return self.select_related("site").prefetch_related("shifts", "periods")

    def on_duty(self, at: datetime, *topics: str) -> list[Contact]:
        return [
            contact
            for contact in self.filter(enabled=True).in_full()
            if set(topics) & set(contact.topics) and contact.holds(at, contact.site.zone)
        ]


class Contact(Scheduled):
    site = models.ForeignKey(Site, models.CASCADE, related_name="contacts")
    name = models.CharField(max_length=NAME_LENGTH)
    sealed_url = models.TextField()
    service = models.CharField(max_length=100)  # all that is ever shown of the address
    saved_from = models.CharField(max_length=300)  # links begin with it, without SITESAFETY_URL
    topics = models.JSONField(default=default_topics)
    language = models.CharField(max_length=10, choices=settings.LANGUAGES, default="en")
    with_picture = models.BooleanField(default=False)
    enabled = models.BooleanField(default=True)
    shifts = models.ManyToManyField(Shift, related_name="contacts", blank=True)

    objects = ContactQuerySet.as_manager()

    class Meta:
        ordering = ["site__name", "name"]

    def __str__(self) -> str:
        return self.name

    @property
    def url(self) -> str | None:
        """None under another secret key."""
        return encryption.unseal(self.sealed_url)

    @property
    def topic_labels(self) -> list[str]:
        return [str(label) for topic, label in TOPICS.items() if topic in self.topics]

    @in_english()
    def settings(self) -> Settings:
        return {
            "Name": self.name,
            "Service": self.service,
            "Told of": ", ".join(self.topic_labels),
            "When": self.schedule,
            "Language": self.language,
            "Gets pictures": yes_no(self.with_picture),
            "Switched on": yes_no(self.enabled),
        }


class ContactPeriod(Weekly):
    contact = models.ForeignKey(Contact, models.CASCADE, related_name="periods")


class Outage(models.Model):
    """A camera that is blind or a worker that is dead, for as long as it stays so."""

    camera = models.OneToOneField(Camera, models.CASCADE, null=True)
    worker = models.OneToOneField(Worker, models.CASCADE, null=True)
    since = models.DateTimeField()

    def __str__(self) -> str:
        return self.camera.name if self.camera else self.worker.host if self.worker else ""


class Event(models.TextChoices):
    FALL = "fall", _("Fall")
    STAYED_DOWN = "stayed_down", _("Fall, stayed down")
    UNANSWERED = "unanswered", _("Fall not acknowledged")
    INTRUSION = "intrusion", _("Intrusion")
    GEAR = "gear", _("Missing gear")
    BLIND = "blind", _("Camera blind")
    DEAD = "dead", _("Worker dead")
    BACK = "back", _("Working again")


class NotificationQuerySet(ScopedQuerySet["Notification"]):
    def waiting(self) -> Self:
        return self.filter(sent_at=None)

    def failing(self) -> Self:
        return self.waiting().exclude(error="")

    def unclaimed(self) -> Self:
        now = timezone.now()
        return self.waiting().exclude(claimed_until__range=(now, now + 2 * CLAIM_FOR))

    def due(self) -> Self:
        """A clock that is set back holds up no first word of a fall, and nothing else for long."""
        now = timezone.now()
        is_first_word = Q(attempts=0, event__in=[Event.FALL, Event.STAYED_DOWN])
        return self.filter(is_first_word | ~Q(due_at__gt=now, due_at__lt=now + LONGEST_WAIT))


class Notification(models.Model):
    """A row of the outbox."""

    contact = models.ForeignKey(Contact, models.CASCADE, related_name="notifications")
    event = models.CharField(max_length=12, choices=Event)
    about = models.CharField(max_length=36)  # the id of the incident or the outage
    incident = models.ForeignKey(Incident, models.CASCADE, null=True)
    subject = models.CharField(max_length=255)  # the camera's or the worker's name
    detail = models.TextField(blank=True)  # in English, to be translated for the contact
    at = models.DateTimeField()

    due_at = models.DateTimeField()
    claim = models.UUIDField(null=True)
    claimed_until = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    sent_at = models.DateTimeField(null=True)

    objects = NotificationQuerySet.as_manager()
    site_path = "contact__site"

    class Meta:
        ordering = ["-at", "-id"]
        constraints = [
            models.UniqueConstraint(fields=["about", "contact", "event"], name="told_once")
        ]
        indexes = [
            models.Index(fields=["due_at"], name="notification_due", condition=Q(sent_at=None)),
            models.Index(fields=["contact", "event", "-sent_at"], name="notification_last_sent"),
            models.Index(fields=["-at", "-id"], name="notification_newest"),
        ]

    def __str__(self) -> str:
        return f"{self.event} at {self.subject} for {self.contact}"
