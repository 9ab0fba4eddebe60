from dataclasses import astuple, replace
from datetime import UTC, date, datetime, time, timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as some

from dashboard.cameras.models import Camera, Worker
from dashboard.incidents import handling
from dashboard.incidents.models import Incident, Origin, Review
from dashboard.reports import digests, ledger
from dashboard.reports.days import Days
from dashboard.reports.figures import Answers, percent, rounded_rate, written_rate
from dashboard.reports.models import Digest, Tally
from dashboard.reports.report import Report
from dashboard.reports.sums import COUNTS, MEASURES, AddedUp, merged, total
from dashboard.reports.types import Timesheet
from dashboard.review import rules
from dashboard.sites.models import Site
from detector.vocabulary import Kind
from tests.support.figures import HOUR_MS, book_only, local, observed, raised, timesheet, was_live
from tests.support.records import add_camera


def plain(figures):
    return {getattr(key, "name", key): astuple(each) for key, each in figures.items()}


def test_a_week_matches_the_figures_computed_by_hand(week):
    # Coverage, person-hours, compliance, confirmed and its rate, unreviewed and its rate, false, exempt.
    # (144 + 84) of 3 × 168 h; 18 of 20 judged hours; 4 and 1 incidents in 20 person-hours.
    assert astuple(week.overall) == (45.2, 20, 90.0, 4, 0.2, 1, 0.05, 1, 1)
    assert astuple(week.previous.overall) == (33.3, 10, 70.0, 1, 0.1, 0, 0, 0, 0)
    assert plain(week.by_camera) == {
        "Gate": (85.7, 14, 86.6, 3, 0.214, 0, 0, 1, 1),
        "Pit": (None,) * 9,
        "Yard": (50.0, 6, 100.0, 1, 0.167, 1, 0.167, 0, 0),
    }
    assert plain(week.by_shift) == {
        "": (42.8, 0, None, 1, None, 0, None, 0, 0),  # (6 + 3) of 21 evenings
        "Day": (45.2, 16, 92.8, 2, 0.125, 1, 0.062, 1, 0),
        "Night": (46.4, 4, 83.3, 1, 0.25, 0, 0, 0, 1),  # (48 + 30) of 168 h
    }
    scaffold, outside = week.by_zone.values()
    assert astuple(scaffold) == (85.7, 4, 83.3, 1, 0.25, 0, 0, 0, 1)
    assert astuple(outside) == (45.2, 16, 92.8, 3, 0.188, 1, 0.062, 1, 0)
    assert astuple(week.by_kind[Kind.NO_HELMET]) == (45.2, 20, 94.4, 2, 0.1, 1, 0.05, 1, 0)
    assert astuple(week.by_kind[Kind.NO_GLOVES])[2:4] == (None, 0)
    assert [day.coverage for day in week.by_day.values()] == [66.6] * 3 + [50, 33.3, 33.3, None]
    assert (week.by_hour[0, 9].confirmed, week.by_hour[2, 2].exempt) == (2, 1)
    assert week.by_hour[6, 9].coverage is None
    assert week.answers(urgent=True) == Answers(1, 1, 8, 8, 8)
    assert week.answers(urgent=False) == Answers(6, 3, 20, 600, 600)
    assert [fall.camera_name for fall in week.falls] == ["Yard"]


def test_a_cameras_own_report_is_its_row_in_the_sites(week, camera):
    assert astuple(replace(week, camera=camera).overall) == plain(week.by_camera)["Gate"]


def test_each_rule_has_the_share_of_its_reviewed_alerts_that_were_false(week):
    found = {(r.source.name, *r[1:]): each.false_percent for r, each in rules.records(week).items()}
    assert found == {
        ("Gate", "", "no_helmet", "live"): 33,
        ("Gate", "Scaffold", "no_belt", "live"): 0,
        ("Gate", "", "no_helmet", "trial"): 0,
        ("Yard", "", "fall", "live"): 0,
        ("Yard", "", "no_helmet", "live"): None,
    }


def test_the_demo_has_a_report_of_its_own(week):
    assert replace(week, origin=Origin.DEMO).overall.confirmed == 1


def test_editing_zones_shifts_and_the_time_zone_rewrites_nothing(week, site, zone, camera):
    def figures():
        report = replace(week)
        return report.by_zone, report.by_shift, report.by_hour, report.by_day

    before = figures()
    zone.name, zone.outline = "Deck", [[0, 0], [1, 0], [1, 1]]
    zone.save()
    site.shifts.filter(name="Night").delete()
    site.time_zone = "Asia/Tokyo"
    site.save()
    Digest.objects.all().delete()
    assert figures() == before


def test_a_removed_camera_keeps_its_row_whether_or_not_its_days_were_summed_before(week, camera):
    before = plain(week.by_camera)
    camera.delete()
    assert plain(replace(week).by_camera) == before
    Digest.objects.all().delete()
    assert plain(replace(week).by_camera) == before


def test_a_late_review_its_undoing_and_late_time_reach_sums_that_were_kept(week, site, camera):
    year = replace(week, days=Days(date(2026, 1, 1), date(2026, 12, 31)))
    digests.prepare(site)
    assert astuple(year.overall)[3:6:2] == (5, 1)
    incident = Incident.objects.get(review=Review.UNREVIEWED)
    handling.review(incident, "maria", Review.CONFIRMED)
    observed(camera, incident.raised_at, person=10)
    assert (replace(year).overall.confirmed, replace(year).overall.person_hours) == (6, 40)
    handling.undo_review(incident, "maria")
    assert replace(year).overall.confirmed == 5


@pytest.mark.parametrize(
    ("time_zone", "day", "hours"),
    [
        ("Europe/Berlin", "2026-03-29", 23),
        ("Europe/Berlin", "2026-10-25", 25),
        ("Australia/Adelaide", "2026-04-05", 25),
        ("Australia/Adelaide", "2026-10-04", 23),
        ("Asia/Kathmandu", "2026-06-01", 24),
    ],
)
def test_each_incident_and_each_minute_counts_once_in_site_time(
    admin_client, time_zone, day, hours
):
    site, day = Site.objects.create(name="Far", time_zone=time_zone), date.fromisoformat(day)
    site.shifts.create(name="Night", days=[(day.weekday() - 1) % 7], start=time(22), end=time(6))
    camera, midnight = add_camera("Gate", site), local(site, f"{day} 00:00")
    start, end = midnight - timedelta(hours=3), midnight + timedelta(hours=hours + 1)
    was_live(camera, start, end)
    book_only(site, start, end)
    for half_hours in range(-6, 2 * hours + 2):
        raised(camera, midnight + timedelta(minutes=30 * half_hours), snapshot=b"")
    raised(camera, midnight - timedelta(microseconds=1), snapshot=b"")

    one, three = Report(site, Days(day, day)), Report(site, Days.ending(day + timedelta(1), 3))
    assert [figures.unreviewed for figures in three.by_day.values()] == [7, 2 * hours, 2]
    assert one.whole[:2] == [hours * HOUR_MS] * 2
    assert one.by_hour[day.weekday(), 2].unreviewed == {23: None, 24: 2, 25: 4}[hours]
    assert three.by_shift["Night"].unreviewed == 2 * (8 + hours - 24) + 1
    assert admin_client.get("/incidents/", one.query).context["page"].count == str(2 * hours)


def test_overlapping_shifts_share_no_minute(site):
    site.shifts.create(name="Early", days=[0], start=time(6), end=time(14, 30))
    site.shifts.create(name="Late", days=[0], start=time(14), end=time(22))
    shifts = [
        site.calendar.moment(local(site, f"2026-06-08 {at}")).shift for at in ("13:59", "14:00")
    ]
    assert shifts == ["Early", "Late"]


EVENTS = some.tuples(
    some.integers(0, 1),
    some.integers(0, 90 * 24 * 60),
    some.sampled_from(["", "Deck", "Pit"]),
    some.sampled_from(Kind),
    some.sampled_from([None, "confirmed", "false", "exempt"]),
    some.integers(0, 3),
)


@settings(
    max_examples=20,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    some.sampled_from(["Europe/Berlin", "Australia/Adelaide", "Asia/Kathmandu", "America/Adak"]),
    some.lists(EVENTS, min_size=3, max_size=8),
    some.integers(0, 92),
)
def test_the_parts_sum_to_the_whole(db, time_zone, events, split):
    with transaction.atomic():
        site = Site.objects.create(name="Any", time_zone=time_zone)
        site.shifts.create(name="Night", days=[0, 2, 4, 5], start=time(21, 45), end=time(5, 15))
        cameras, start = [add_camera(name, site) for name in "AB"], datetime(2026, 3, 1, tzinfo=UTC)
        was_live(cameras[0], start, start + timedelta(hours=5))
        book_only(site, start, start + timedelta(hours=9))
        for number, minutes, zone, kind, review, hours in events:
            at = start + timedelta(minutes=minutes)
            raised(cameras[number], at, kind, review, zone=zone, snapshot=b"")
            observed(cameras[number], at, zone, person=hours, belt_worn=hours / 2)

        days = Days(date(2026, 2, 27), date(2026, 6, 2))
        report = Report(site, days)
        whole = dict(zip(MEASURES, report.whole, strict=True))
        assert sum(whole[name] for name in COUNTS) == len(events)
        assert whole["person_ms"] == HOUR_MS * sum(event[-1] for event in events)
        assert (whole["due_ms"], whole["monitored_ms"]) == (18 * HOUR_MS, 5 * HOUR_MS)
        for dimension in ("day", "place", "hour"):
            assert total(values for _, values in report.sums[dimension]) == report.whole
        for parts in (
            report.by_kind,
            report.by_camera,
            report.by_zone,
            report.by_shift,
            report.by_day,
        ):
            assert [sum(getattr(f, name) or 0 for f in parts.values()) for name in COUNTS] == [
                whole[name] for name in COUNTS
            ]
        cut = days.first + timedelta(split)
        halves = Days(days.first, cut), Days(cut + timedelta(1), days.last)
        assert total(Report(site, half).whole for half in halves) == report.whole

        def unordered(sums):
            return {
                name: {key: list(values) for key, values in rows} for name, rows in sums.items()
            }

        assert unordered(merged(report.sums)) == unordered(merged(AddedUp(site, days, Origin.LIVE)))
        transaction.set_rollback(True)


def test_with_every_worker_dead_a_report_still_counts_the_time_as_not_monitored(site, camera):
    now = timezone.now()
    Camera.objects.update(added_at=now - timedelta(hours=40))
    was_live(camera, now - timedelta(hours=40), now - timedelta(hours=30))
    for _ in range(2):
        report = Report(site, Days.ending(site.today, 4))
        assert report.overall.coverage == 25.0
        assert report.by_day[site.today].coverage is None


def test_only_all_of_it_is_a_hundred_percent():
    assert [percent(part, 100_000) for part in (0, 99_999, 100_000)] == [0, 99.9, 100]


def test_a_timesheet_counts_once_and_not_if_another_worker_had_the_camera(camera):
    now = timezone.now()
    sheet = timesheet(camera, now, person=1)
    for _ in range(2):
        ledger.store_timesheet(Timesheet.from_json(sheet.to_json()))
    other = Worker.objects.create(id=sheet.id, seen_at=now)
    Camera.objects.update(worker=other, lease_epoch=2, leased_at=now - timedelta(minutes=5))
    ledger.store_timesheet(timesheet(camera, now, epoch=1, person=1))
    assert Tally.objects.get().person_ms == HOUR_MS


@pytest.mark.parametrize(
    ("days", "before"),
    [
        ("03-01 03-31", "02-01 02-28"),
        ("03-02 03-08", "02-23 03-01"),
        ("03-01 03-01", "02-28 02-28"),
    ],
)
def test_the_period_before_is_as_long_or_the_calendar_month(days, before):
    def parsed(text):
        return Days(*(date.fromisoformat(f"2026-{day}") for day in text.split()))

    assert parsed(days).previous == parsed(before)


def test_a_rare_incident_never_has_a_rate_of_nothing():
    rates = (0, 4 / 31_857, 0.00999, 0.2, 1234.5678)
    assert [written_rate(rounded_rate(r)) for r in rates] == [
        "0.000",
        "0.00013",
        "0.010",
        "0.200",
        "1,234.568",
    ]
