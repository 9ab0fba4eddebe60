"""Names that people could not tell apart, in any alphabet and on either database."""

from typing import Any
from unicodedata import normalize

from django.db.models import QuerySet


def folded(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())


def is_taken(name: str | None, rows: QuerySet[Any], own_pk: object, field: str = "name") -> bool:
    others = rows.exclude(pk=own_pk).values_list(field, flat=True)
    return name is not None and folded(name) in map(folded, others)
