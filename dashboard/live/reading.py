"""One round of the database for all of a process's open pages."""

import time
from collections.abc import Collection
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone, translation

from dashboard.accounts.models import User
from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.cameras.models import Camera
from dashboard.live import state
from dashboard.live.viewer import Viewer, Wall
from dashboard.sites.models import Site

WATCH_FOR = timedelta(seconds=12)
AUDIT_EVERY_S = 300


def still_logged_in(viewers: Collection[Viewer]) -> dict[Viewer, User]:
    """Read afresh, so that logging out, being disabled or a new password closes the socket."""
    sessions = Session.objects.filter(expire_date__gt=timezone.now())
    keys = {*sessions.filter(pk__in={v.session_key for v in viewers}).values_list("pk", flat=True)}
    active = User.objects.filter(is_active=True).prefetch_related("memberships")
    users = active.in_bulk({viewer.user.pk for viewer in viewers})
    return {
        viewer: user
        for viewer in viewers
        if viewer.session_key in keys
        and (user := users.get(viewer.user.pk))
        and user.password == viewer.user.password
    }


def walls_for(viewers: Collection[Viewer]) -> dict[Viewer, Wall]:
    """Leaves out those who are logged out."""
    shared: dict[object, Wall] = {}
    walls = {}
    for viewer, user in still_logged_in(viewers).items():
        sites = frozenset(membership.site_id for membership in user.memberships.all())
        if (audience := (user.is_superuser or sites, viewer.language)) not in shared:
            with translation.override(viewer.language):
                shared[audience] = Wall.of(state.everything(user))
        walls[viewer] = wall = shared[audience]
        if (
            wall.cameras != viewer.wall.cameras
            or time.monotonic() - viewer.audited_s > AUDIT_EVERY_S
        ):
            viewer.audited_s = time.monotonic()
            for site in Site.objects.visible_to(user).exclude(cameras=None):
                log.record_look(user, site, Action.WATCHED, "The live page")
    ask_for_pictures(walls)
    return walls


def ask_for_pictures(walls: dict[Viewer, Wall]) -> None:
    """The largest size that anyone wants. Other processes ask too, so a smaller one waits its turn."""
    wishes = {(px, pk) for v, s in walls.items() for pk, px in v.wishes.items() if pk in s.cameras}
    largest = {pk: px for px, pk in sorted(wishes)}
    for px in set(largest.values()):
        is_due = (
            Q(watched_px__lt=px)
            | Q(watched_px=px, watched_until__lt=Now() + WATCH_FOR * 2 / 3)
            | Q(watched_until__lt=Now() + WATCH_FOR / 3)
        )
        due = Camera.objects.filter(is_due, pk__in=[pk for pk in largest if largest[pk] == px])
        # Row by row, so as never to hold one camera's lock while waiting for another's.
        for pk in list(due.values_list("pk", flat=True)):
            Camera.objects.filter(pk=pk).update(watched_px=px, watched_until=Now() + WATCH_FOR)
