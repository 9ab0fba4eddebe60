import os
import subprocess
import sys

import pytest

from tests.support.processes import ROOT
from tests.support.services import postgres


@pytest.mark.slow
def test_the_dashboards_tests_pass_on_postgres_too():
    with postgres() as server:
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-p",
            "no:cacheprovider",
            "tests/dashboard",
        ]
        environment = os.environ | {"TEST_DATABASE_URL": server.url}
        result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert "skipped" not in result.stdout
