from django.contrib.auth.decorators import user_passes_test
from django.core.exceptions import PermissionDenied


def is_admin(user: object) -> bool:
    if not getattr(user, "is_superuser", False):
        raise PermissionDenied
    return True


admin_required = user_passes_test(is_admin)
