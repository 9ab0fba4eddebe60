from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, pgettext_lazy


class State(models.TextChoices):
    """Only `LIVE` is monitored time."""

    LIVE = "live", pgettext_lazy("camera state", "Live")
    CONNECTING = "connecting", _("Connecting")
    OFFLINE = "offline", _("Offline")
    UNWATCHED = "unwatched", _("No worker")
    OFF = "off", _("Switched off")
    DARK = "dark", _("Dark or covered")
    SMEARED = "smeared", _("Smeared")
    FROZEN = "frozen", _("Frozen")
    MOVED = "moved", _("Moved")
    OVERLOADED = "overloaded", _("Overloaded")


EXPLANATIONS = {
    State.OFFLINE: gettext_noop("No pictures are being analysed"),
    State.UNWATCHED: gettext_noop("Waiting for a worker to take this camera"),
    State.DARK: gettext_noop("The picture shows next to nothing"),
    State.SMEARED: gettext_noop("The lens is dirty or out of focus, or the stream is damaged"),
    State.FROZEN: gettext_noop("The picture has stopped changing"),
    State.MOVED: gettext_noop("It points somewhere else, so its zones no longer fit"),
    State.OVERLOADED: gettext_noop("The worker analyses too few of its pictures to follow a fall"),
}
