"""When each camera was monitored. Time counts only where a worker vouched for it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from dashboard.cameras.models import AHEAD, Camera, Spell
from dashboard.cameras.states import State

UNHEARD_FOR = timedelta(seconds=8)
MOST_GAPS, SHORTEST_LISTED = 200, timedelta(seconds=1)


def spell_of(camera: Camera, state: State, started_at: datetime, until: datetime) -> Spell:
    return Spell(
        site_id=camera.site_id,
        camera=camera,
        camera_name=camera.name,
        state=state,
        started_at=started_at,
        until=until,
    )


def silence(camera: Camera) -> Spell | None:
    """The time since a worker last reported on the camera, if that is too long to vouch for."""
    if (last := camera.spell) and camera.now - last.until > UNHEARD_FOR:
        state = State.OFF if last.state == State.OFF else State.UNWATCHED
        return spell_of(camera, state, last.until, camera.now)
    return None


def note(camera: Camera, since: datetime | None) -> None:
    """Carries the camera's spells on to now. `since` is when its fault began, unnoticed at first."""
    state, last = camera.state, camera.spell
    until = (state is State.LIVE and camera.analysed_at) or camera.now
    if last and last.until - camera.now > AHEAD:  # the clock was set back
        last = None
    if last and (gap := silence(camera)):
        last = last if gap.state == last.state else gap
        last.until = until
        last.save()
    if last and last.state == state:
        until, explanation = max(until, last.until), last.explanation
        if camera.problem:  # a camera that is coming back has none
            explanation = camera.explanation
        Spell.objects.filter(pk=last.pk).update(until=until, explanation=explanation)
    else:
        if last:
            # What was live ends with its last sound frame; a gap lasts until the first one after it.
            end = min(last.until, since or last.until) if last.state == State.LIVE else until
            last.until = max(last.started_at, end)
            last.save(update_fields=["until"])
        started_at = last.until if last else until
        last = spell_of(camera, state, started_at, max(started_at, until))
        last.explanation = camera.explanation
        last.save()
    if last.pk != camera.spell_id:
        Camera.objects.filter(pk=camera.pk).update(spell=last)


@dataclass(frozen=True)
class Coverage:
    monitored: timedelta
    total: timedelta  # from when the camera was first watched, if that is later than was asked
    gaps: list[Spell]

    @property
    def percent(self) -> float:
        """Rounded down, so that only unbroken coverage is 100."""
        return (1000 * self.monitored // self.total) / 10 if self.total else 0


def over(camera: Camera, period: timedelta) -> Coverage:
    start = camera.now - period
    spells = [*filter(None, [silence(camera)]), *camera.spells.filter(until__gt=start)]
    lengths = [(spell, spell.until - max(start, spell.started_at)) for spell in spells]
    return Coverage(
        sum((length for spell, length in lengths if spell.state == State.LIVE), timedelta()),
        sum((length for _, length in lengths), timedelta()),
        [
            spell
            for spell, length in lengths
            if length >= SHORTEST_LISTED and spell.state != State.LIVE
        ][:MOST_GAPS],
    )
