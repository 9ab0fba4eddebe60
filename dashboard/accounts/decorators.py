"""These only turn away those who have the role nowhere. Which rows they get is up to `visible_to`."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import user_passes_test
from django.core.exceptions import PermissionDenied


def having(attribute: str) -> Callable[[Any], bool]:
    def test(user: Any) -> bool:
        if not getattr(user, attribute, False):
            raise PermissionDenied
        return True

    return test


manager_required = user_passes_test(having("is_manager"))
admin_required = user_passes_test(having("is_admin"))
system_admin_required = user_passes_test(having("is_superuser"))
