"""Long jobs as rows. A claim is a conditional UPDATE that runs out, so any worker may take or resume one."""

from datetime import timedelta
from typing import Any
from uuid import UUID, uuid7

from django.db import models
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_noop

CLAIM_FOR, MOST_ATTEMPTS = timedelta(seconds=30), 3
CRASHED = gettext_noop("the analysis stopped three times before its end")
UNCLAIMED = frozendict(claim=None, claimed_until=None, attempts=0, percent=0)


class Claimable(models.Model):
    claim = models.UUIDField(null=True)
    claimed_until = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def is_claimed(self) -> bool:
        return self.claimed_until is not None and self.claimed_until > timezone.now()


def free[Rows: QuerySet[Any]](rows: Rows) -> Rows:
    return rows.exclude(claimed_until__gt=Now(), claimed_until__lt=Now() + 2 * CLAIM_FOR)


def take(row: QuerySet[Any]) -> UUID | None:
    """None if another was quicker. The row must be filtered by `free`."""
    won = row.update(
        claim=(claim := uuid7()), claimed_until=Now() + CLAIM_FOR, attempts=F("attempts") + 1
    )
    return claim if won else None


def renew(claimed: QuerySet[Any], percent: int) -> bool:
    """False once it is cancelled, or another worker's."""
    return bool(claimed.update(claimed_until=Now() + CLAIM_FOR, percent=percent))


def give_back(claimed: QuerySet[Any], *, blameless: bool) -> None:
    claimed.update(claim=None, claimed_until=None, attempts=F("attempts") - blameless)
