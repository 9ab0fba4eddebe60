"""Stores what workers send of a camera's view, unless it has been asked for anew since."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from dashboard.cameras.models import Camera, View
from dashboard.cameras.types import Still, Survey

STILL_KEPT_FOR = timedelta(hours=1)


@transaction.atomic
def keep(news: Survey | Still) -> None:
    camera = (
        Camera.objects.select_for_update(no_key=True).order_by().filter(pk=news.camera_id).first()
    )
    fields: dict[str, object]
    match news:
        case Survey() if camera and camera.aim_number == news.aim_number:
            fields = {"scene": news.scene, "heights": news.heights, "profile": news.profile}
        case Still() if camera and camera.still_number == news.number:
            fields = {"still": news.jpeg, "still_number": news.number, "still_at": Now()}
            fields |= {"width": news.width, "height": news.height}
        case _:
            return
    View.objects.update_or_create(camera=camera, defaults=fields)


def current_view(camera: Camera) -> View | None:
    """With the still that was last asked for, and so with the masks as they were then."""
    views = View.objects.filter(camera=camera, still_number=F("camera__still_number"))
    return views.exclude(still_at=None).first()


def forget_old_stills() -> None:
    View.objects.filter(still_at__lt=Now() - STILL_KEPT_FOR).update(still=b"", still_at=None)
