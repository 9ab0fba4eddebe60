"""Has workers check new weights, and score all of them on the same material."""

import shutil
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, Q, QuerySet

from dashboard import claims
from dashboard.incidents.models import Origin, Review, Sample
from dashboard.weights.models import Basis, State, WeightSet
from dashboard.weights.types import UPLOADED, Question, Result, Trial
from detector.vocabulary import Item, Kind

MOST_OF_EACH_REVIEW = 100


def reviews_now() -> dict[str, str]:
    """The latest on gear. A blurred head says nothing of how a helmet would be judged."""
    samples = Sample.objects.usable().filter(incident__kind__in=[item.violation for item in Item])
    samples = samples.exclude(is_blurred=True, incident__kind=Kind.NO_HELMET).order_by(
        "-incident__raised_at"
    )
    if (real := samples.exclude(incident__origin=Origin.DEMO)).exists():
        samples = real
    return {
        str(pk): review
        for review in (Review.FALSE, Review.CONFIRMED)
        for pk in samples.filter(incident__review=review).values_list("pk", flat=True)[
            :MOST_OF_EACH_REVIEW
        ]
    }


@transaction.atomic
def renew_basis(*, even_if_same: bool = False, **images: Any) -> None:
    """With today's reviews, and with other images if they are given. All are then scored again."""
    WeightSet.objects.filter(pk=WeightSet.objects.installed().pk).select_for_update().get()
    old = Basis.objects.first() or Basis()
    kept = {"images": old.images.name or "", "images_name": old.images_name, "told": old.told}
    new = Basis(**kept | images, reviews=reviews_now())
    if even_if_same or images or not old.pk or new.reviews != old.reviews:
        new.save()
        Basis.objects.exclude(pk=new.pk).delete()
    if old.images and old.images.name != new.images.name:
        transaction.on_commit(lambda: old.images.delete(save=False))


def questions(basis: Basis) -> list[Question]:
    samples = Sample.objects.usable().filter(pk__in=list(basis.reviews)).select_related("incident")
    return [
        Question(Path(s.file.path), s.incident.kind, s.incident.spot, basis.reviews[str(s.pk)])
        for s in samples
        if s.incident.spot
    ]


def due() -> QuerySet[WeightSet]:
    return WeightSet.objects.filter(Q(state=State.NEW) | Q(state=State.READY, basis=None))


def take() -> Trial | None:
    """New weights first, then the active ones."""
    free = claims.free(due()).order_by("state", F("activated_at").desc(nulls_last=True), "pk")
    while (weights := free.first()) and (basis := Basis.objects.first()):
        row = free.filter(pk=weights.pk)
        if weights.attempts >= claims.MOST_ATTEMPTS:
            close(row, basis.pk, Result(claims.CRASHED))
        elif claim := claims.take(row):
            images = Path(basis.images.path) if basis.images else None
            about = weights.path, weights.state == State.NEW, images, basis.told, questions(basis)
            return Trial(weights.pk, claim, basis.pk, *about)
    return None


def claimed(trial: Trial) -> QuerySet[WeightSet]:
    return WeightSet.objects.filter(pk=trial.weights_id, claim=trial.claim)


def finish(trial: Trial, result: Result) -> None:
    close(claimed(trial), trial.basis_id, result)


@transaction.atomic
def close(row: QuerySet[WeightSet], basis_id: int, result: Result) -> None:
    """Scores on a basis that has been replaced meanwhile leave the weights due again."""
    if not (weights := row.select_for_update().first()):
        return
    basis = Basis.objects.filter(pk=basis_id).first()
    fields: dict[str, Any] = {
        "basis": basis,
        "problem": result.problem,
        "scores": result.scores,
        **claims.UNCLAIMED,
    }
    if not result.problem:
        fields |= {"digest": result.digest, "low_confidence": result.low_confidence}
    if weights.state == State.NEW:
        fields |= {
            "state": State.REFUSED if result.problem else State.READY,
            "network": result.network,
        }
        transaction.on_commit(lambda: clear(weights, whole=bool(result.problem)))
    WeightSet.objects.filter(pk=weights.pk).update(**fields)


def clear(weights: WeightSet, *, whole: bool) -> None:
    if whole and weights.path:
        shutil.rmtree(weights.path, ignore_errors=True)
    else:
        default_storage.delete(f"{weights.folder}/{UPLOADED}")
