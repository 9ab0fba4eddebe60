from django.db import models


class State(models.TextChoices):
    """Only `LIVE` is monitored time."""

    LIVE = "live"
    CONNECTING = "connecting"
    OFFLINE = "offline"
    UNWATCHED = "unwatched", "No worker"
    OFF = "off", "Switched off"
    DARK = "dark", "Dark or covered"
    SMEARED = "smeared"
    FROZEN = "frozen"
    MOVED = "moved"
    OVERLOADED = "overloaded"


EXPLANATIONS = {
    State.OFFLINE: "No pictures are being analysed",
    State.UNWATCHED: "Waiting for a worker to take this camera",
    State.DARK: "The picture shows next to nothing",
    State.SMEARED: "The lens is dirty or out of focus, or the stream is damaged",
    State.FROZEN: "The picture has stopped changing",
    State.MOVED: "It points somewhere else, so its zones no longer fit",
    State.OVERLOADED: "The worker analyses too few of its pictures to follow a fall",
}
