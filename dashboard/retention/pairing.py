"""Tells whether the database is as new as the media folder.

A restored one knows nothing of later holds, nor of longer times set since, so it may delete nothing until
a person says so. Each round is counted in the database first and then in the folder, which is therefore
ahead only of a database that has lost rounds.
"""

from contextlib import suppress
from uuid import uuid4

from django.conf import settings
from django.db.models import F
from django.http import HttpRequest

from dashboard.retention.models import Round

FILE = "round"


def in_folder() -> int:
    try:
        return int((settings.MEDIA_ROOT / FILE).read_text())
    except FileNotFoundError, NotADirectoryError, ValueError:
        return 0


def in_database() -> int:
    return Round.objects.values_list("number", flat=True).first() or 0


def is_paused() -> bool:
    return in_folder() > in_database()


def begin_round() -> bool:
    if is_paused():
        return False
    Round.objects.get_or_create(pk=1)
    Round.objects.update(number=F("number") + 1)
    with suppress(OSError):  # a full disk is no reason not to delete
        note_in_folder(in_database())
    return True


def note_in_folder(number: int) -> None:
    settings.MEDIA_ROOT.mkdir(exist_ok=True)
    draft = settings.MEDIA_ROOT / f"{FILE}.{uuid4().hex}"
    try:
        draft.write_text(str(number))
        draft.replace(draft.with_name(FILE))
    finally:
        draft.unlink(missing_ok=True)


def pause() -> None:
    note_in_folder(in_database() + 1)


def resume() -> None:
    Round.objects.update_or_create(pk=1, defaults={"number": max(in_folder(), in_database())})


def context(request: HttpRequest) -> dict[str, bool]:
    is_theirs_to_mend = getattr(getattr(request, "user", None), "is_superuser", False)
    return {"deleting_is_paused": is_theirs_to_mend and is_paused()}
