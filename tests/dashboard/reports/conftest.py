from datetime import date, time

import pytest

from dashboard.reports.days import Days
from dashboard.reports.report import Report
from tests.support.figures import book_only, local, observed, raised, was_live
from tests.support.records import add_camera


@pytest.fixture
def week(site, camera, zone):
    """Gate is live for 6 of 7 days, Yard for half of the week, and Pit never."""
    every_day = list(range(7))
    site.shifts.create(name="Day", days=every_day, start=time(6), end=time(18))
    site.shifts.create(name="Night", days=every_day, start=time(22), end=time(6))
    gate, yard = camera, add_camera("Yard", site)
    add_camera("Pit", site)

    def at(text):
        return local(site, f"2026-06-{text}")

    was_live(gate, at("01 00:00"), at("14 00:00"))
    was_live(yard, at("08 00:00"), at("11 12:00"))
    book_only(site, at("01 00:00"), at("15 00:00"))

    observed(gate, at("02 09:00"), person=10, helmet_worn=7, helmet_missing=3)
    raised(gate, at("02 09:00"), review="confirmed")

    observed(gate, at("08 09:00"), person=10, helmet_worn=8, helmet_missing=1)
    observed(gate, at("09 23:00"), "Scaffold", person=4, helmet_worn=4, belt_worn=1, belt_missing=1)
    observed(yard, at("10 09:00"), person=6, helmet_worn=5)
    raised(gate, at("08 09:10"), review="confirmed", answered_s=10)
    raised(gate, at("08 09:20"), review="confirmed", answered_s=20)
    raised(gate, at("08 09:30"), review="false", answered_s=600)
    raised(gate, at("09 23:10"), "no_belt", "confirmed", zone="Scaffold", rule={"zone": "Scaffold"})
    raised(gate, at("10 02:00"), "no_belt", "exempt", zone="Scaffold", rule={"zone": "Scaffold"})
    raised(yard, at("10 09:05"))
    raised(yard, at("10 19:00"), "fall", "confirmed", answered_s=8)
    for origin in ("trial", "upload", "demo"):
        raised(gate, at("08 09:40"), review="confirmed", origin=origin)
    return Report(site, Days(date(2026, 6, 8), date(2026, 6, 14)))
