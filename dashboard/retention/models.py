from django.db import models


class Round(models.Model):
    """The one row, which counts the rounds of deleting."""

    number = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Round {self.number}"
