"""Which accounts an admin may see, and which of those are theirs to change."""

from django.db.models import QuerySet

from dashboard.accounts.models import Role, User, Visitor
from dashboard.sites.models import Site


def colleagues_of(admin: Visitor) -> QuerySet[User]:
    users = User.objects.order_by("username")
    if admin.is_superuser:
        return users
    return users.filter(memberships__site__in=Site.objects.visible_to(admin, Role.ADMIN)).distinct()


def controls(admin: Visitor, user: User) -> bool:
    """Whoever can reset an account gets all of its access, so they must have that already."""
    if admin.is_superuser or not user.pk:
        return True
    elsewhere = user.memberships.exclude(site__in=Site.objects.visible_to(admin, Role.ADMIN))
    return not user.is_superuser and not elsewhere.exists()
