"""Real servers and footage, for tests and benchmarks."""

import pytest

pytest.register_assert_rewrite("tests.support.fleet", "tests.support.furnish")
