import hashlib
import secrets
from typing import Self

from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.db import models, transaction
from django.urls import reverse


class User(AbstractUser):
    """Admins are the superusers."""


type Visitor = User | AnonymousUser


class ScopedQuerySet[Row: models.Model](models.QuerySet[Row]):
    def visible_to(self, user: Visitor) -> Self:
        """The one place that decides who sees what, for pages, pictures and sockets alike."""
        return self.all() if user.is_active else self.none()


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class SetupLink(models.Model):
    token_digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "Setup link"

    @classmethod
    @transaction.atomic
    def issue(cls) -> str | None:
        """The path of a new link, which replaces any earlier one. None once there is an admin."""
        cls.objects.all().delete()
        if User.objects.filter(is_superuser=True).exists():
            return None
        token = secrets.token_urlsafe(32)
        cls.objects.create(token_digest=digest(token))
        return reverse("setup", args=[token])

    @classmethod
    def is_valid(cls, token: str) -> bool:
        issued = cls.objects.filter(token_digest=digest(token)).exists()
        return issued and not User.objects.filter(is_superuser=True).exists()

    @classmethod
    def spend(cls, token: str) -> bool:
        """True for exactly one caller."""
        return cls.objects.filter(token_digest=digest(token)).delete()[0] == 1
