"""Incidents as the rows of a spreadsheet, in the time of their sites."""

from collections.abc import Iterator
from datetime import UTC
from itertools import chain

from dashboard import spreadsheets
from dashboard.downloads import written
from dashboard.incidents import paging
from dashboard.incidents.models import IncidentQuerySet
from dashboard.sites.models import Site

AT_ONCE = 2000
MOST_IN_WORKBOOK = 100_000  # which cannot be sent before its last row is written
NAMES = ["camera_name", "zone", "shift", "kind", "origin", "status", "review"]
TIMES = ["raised_at", "started_at", "ended_at", "acknowledged_at", "resolved_at", "reviewed_at"]
HEADING = ["id", "site", "camera", *NAMES[1:], "utc_offset_h", *TIMES, "low_confidence", "model"]
FIELDS = [*NAMES, *TIMES, "id", "site_id", "low_confidence", "model_version"]


def row_groups(incidents: IncidentQuerySet) -> Iterator[spreadsheets.Rows]:
    """A row's times are all on the clock of its `raised_at`, so that they can be subtracted."""
    sites = {site.pk: (site.name, site.zone) for site in Site.objects.all()}
    for chunk in paging.chunks_of(incidents, FIELDS, AT_ONCE):
        rows = []
        for found in chunk:
            site, zone = sites.get(found.site_id, ("", UTC))
            offset = found.raised_at.astimezone(zone).utcoffset()
            times = (
                at and (at + offset).replace(tzinfo=None, microsecond=0)
                for at in found[len(NAMES) : len(NAMES) + len(TIMES)]
            )
            doubt, hours = int(found.low_confidence), offset.total_seconds() / 3600
            rows.append(
                [found.id, site, *found[: len(NAMES)], hours, *times, doubt, found.model_version]
            )
        yield rows


def as_csv(incidents: IncidentQuerySet) -> Iterator[bytes]:
    yield spreadsheets.csv_file([HEADING])
    yield from map(spreadsheets.csv_lines, row_groups(incidents))


def fits_a_workbook(incidents: IncidentQuerySet) -> bool:
    return not incidents.order_by()[MOST_IN_WORKBOOK:].exists()


def as_xlsx(incidents: IncidentQuerySet) -> Iterator[bytes]:
    rows = chain([HEADING], chain.from_iterable(row_groups(incidents)))
    return written(lambda file: spreadsheets.write_workbook({"Incidents": rows}, file))
