from dataclasses import replace

import pytest

from dashboard.incidents.types import FindingRecord
from sitesafety.worker.spool import Spool
from tests.support.records import finding


def drained(spool):
    stored = []
    spool.drain(stored.append)
    return stored


def test_findings_outlive_the_worker_and_arrive_in_order_once(tmp_path):
    start = finding(camera_name="北门")
    records = [start, finding(), replace(start, ended_at=start.raised_at, snapshot=b"")]
    for record in records:
        Spool(tmp_path, FindingRecord).put(record)
    assert drained(Spool(tmp_path, FindingRecord)) == records
    assert drained(Spool(tmp_path, FindingRecord)) == []


def test_a_finding_stays_until_it_is_stored(tmp_path):
    def refuse(record):
        raise ConnectionError

    spool, record = Spool(tmp_path, FindingRecord), finding()
    spool.put(record)
    with pytest.raises(ConnectionError):
        spool.drain(refuse)
    assert drained(spool) == [record]


def test_a_damaged_file_is_kept_aside_and_blocks_nothing(tmp_path):
    (tmp_path / "0.json").write_text('{"id": ')
    (spool := Spool(tmp_path, FindingRecord)).put(record := finding())
    assert [drained(spool) for _ in range(3)] == [[record], [], []]
    assert [path.name for path in tmp_path.iterdir()] == ["0.damaged"]


def test_a_finding_that_cannot_be_written_is_still_delivered(tmp_path):
    spool = Spool(tmp_path / "spool", FindingRecord)
    spool.folder.rmdir()
    spool.put(record := finding())
    assert drained(spool) == [record]
