import hashlib
import secrets
from functools import cached_property
from typing import Self

from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.db import models, transaction
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class Role(models.IntegerChoices):
    """Each may do all that the one before may."""

    SUPERVISOR = 1, _("Supervisor")
    MANAGER = 2, _("Site manager")
    ADMIN = 3, _("Admin")


class User(AbstractUser):
    """Superusers are the system admins: admins of every site, who also add sites."""

    # Narrowed while the user acts through an API token.
    role_limit: int = Role.ADMIN
    site_limit: int | None = None

    @cached_property
    def highest_role(self) -> int:
        roles = self.memberships.values_list("role", flat=True)
        return min(self.role_limit, Role.ADMIN if self.is_superuser else max(roles, default=0))

    @property
    def is_manager(self) -> bool:
        return self.highest_role >= Role.MANAGER

    @property
    def is_admin(self) -> bool:
        return self.highest_role >= Role.ADMIN


class Membership(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    site = models.ForeignKey("sites.Site", models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        ordering = ["-role", "user__username"]
        constraints = [models.UniqueConstraint(fields=["user", "site"], name="one_role_per_site")]

    def __str__(self) -> str:
        return _("%(role)s at %(site)s") % {"role": self.get_role_display(), "site": self.site}


type Visitor = User | AnonymousUser


class ScopedQuerySet[Row: models.Model](models.QuerySet[Row]):
    def visible_to(self, user: Visitor, role: Role = Role.SUPERVISOR) -> Self:
        """The one place that decides who sees what, for pages, pictures, exports and sockets alike.

        A model whose site is not its `site` field names the way there in `site_path`.
        """
        if not (isinstance(user, User) and user.is_active and role <= user.role_limit):
            return self.none()
        path = getattr(self.model, "site_path", "site")
        rows = self.filter(**{path: user.site_limit}) if user.site_limit else self.all()
        if user.is_superuser:
            return rows
        # As a list, since with a subquery Postgres sorts a year of incidents to find the newest.
        sites = Membership.objects.filter(user=user, role__gte=role).values_list("site", flat=True)
        return rows.filter(**{f"{path}__in": list(sites.order_by())})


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
