"""What system admins do with weights."""

from pathlib import Path
from uuid import uuid7

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models.functions import Now

from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.sites.models import NAME_LENGTH
from dashboard.weights import trials
from dashboard.weights.models import State, WeightSet
from dashboard.weights.types import UPLOADED
from dashboard.wording import in_english


@in_english()
def audit(user: object, action: Action, weights: WeightSet, details: str = "") -> None:
    log.record(user, None, action, f"Weights: {weights}", details)


def name_of(file: UploadedFile[bytes]) -> str:
    return Path("".join(filter(str.isprintable, file.name or ""))).stem[:NAME_LENGTH]


@transaction.atomic
def add(file: UploadedFile[bytes], name: str, user: object) -> None:
    trials.renew_basis()
    default_storage.save(f"{(folder := f'models/{uuid7().hex}')}/{UPLOADED}", file)
    weights = WeightSet.objects.create(
        name=name or name_of(file), folder=folder, uploaded_by=str(user)
    )
    audit(user, Action.ADDED, weights)


@transaction.atomic
def activate(weights: WeightSet, user: object) -> bool:
    WeightSet.objects.installed()  # to roll back to
    if done := WeightSet.objects.filter(pk=weights.pk, state=State.READY).update(
        activated_at=Now()
    ):
        audit(user, Action.CHANGED, weights, "Activated")
    return bool(done)


@transaction.atomic
def remove(weights: WeightSet, user: object) -> bool:
    """Neither the active ones nor the installed ones can be."""
    row = WeightSet.objects.filter(pk=weights.pk).exclude(folder="").select_for_update()
    if not row.first() or WeightSet.objects.in_turn().first() == weights:
        return False
    row.delete()
    audit(user, Action.REMOVED, weights)
    transaction.on_commit(lambda: trials.clear(weights, whole=True))
    return True


def set_images(file: UploadedFile[bytes] | None, told: dict[str, str], user: object) -> None:
    stored = default_storage.save(f"models/{uuid7().hex}.zip", file) if file else ""
    trials.renew_basis(images=stored, images_name=name_of(file) if file else "", told=told)
    log.record(user, None, Action.ADDED if file else Action.REMOVED, "Images to score weights on")
