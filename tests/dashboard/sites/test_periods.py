from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from dashboard.sites.periods import Period

BERLIN = ZoneInfo("Europe/Berlin")
EVERY_DAY = tuple(range(7))
FRIDAY_NIGHT, SATURDAY_NIGHT = (Period((day,), time(22), time(6)) for day in (4, 5))


def hours_held(period, first_day, zone=BERLIN):
    start = datetime.fromisoformat(f"{first_day}T00:00Z")
    return sum(period.holds(start + timedelta(minutes=15 * n), zone) for n in range(4 * 24 * 4)) / 4


@pytest.mark.parametrize(
    ("at", "holds"),
    [
        ("2026-01-09T21:59+01:00", False),
        ("2026-01-09T22:00+01:00", True),
        ("2026-01-10T05:59+01:00", True),
        ("2026-01-10T06:00+01:00", False),
        ("2026-01-09T03:00+01:00", False),
        ("2026-01-10T23:00+01:00", False),
        ("2026-07-10T20:00Z", True),
    ],
)
def test_a_night_belongs_to_the_day_on_which_it_starts(at, holds):
    assert FRIDAY_NIGHT.holds(datetime.fromisoformat(at), BERLIN) == holds


@pytest.mark.parametrize(
    ("friday", "hours"), [("2026-03-27", 7), ("2026-10-23", 9), ("2026-06-05", 8)]
)
def test_a_night_follows_the_clocks_when_they_change(friday, hours):
    assert hours_held(SATURDAY_NIGHT, friday) == hours


@pytest.mark.parametrize("friday", ["2026-03-27", "2026-10-23", "2026-04-03", "2026-10-02"])
@pytest.mark.parametrize("zone", ["Europe/Berlin", "Australia/Adelaide", "Asia/Kathmandu"])
def test_periods_that_meet_in_the_changing_hour_neither_overlap_nor_part(friday, zone):
    halves = Period(EVERY_DAY, time(2, 30), time(14)), Period(EVERY_DAY, time(14), time(2, 30))
    assert sum(hours_held(half, friday, ZoneInfo(zone)) for half in halves) == 4 * 24


def test_equal_times_are_a_whole_day_and_sunday_runs_into_monday():
    assert hours_held(Period((6,), time(6), time(6)), "2026-01-09") == 24
    assert str(Period((0, 1, 2, 3, 5, 6), time(6), time(14))) == "Mon to Thu, Sat, Sun 06:00-14:00"
