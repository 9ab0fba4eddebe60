import pytest

from sitesafety.worker.load import Load


@pytest.mark.parametrize(
    ("decoded_at", "analysed_at", "overloaded"),
    [
        pytest.param(lambda t: 10 * t, lambda t: 9 * t, False, id="keeping up"),
        pytest.param(lambda t: 10 * t, lambda t: 4 * t, False, id="slower, but fast enough"),
        pytest.param(lambda t: t, lambda t: t, False, id="a slow camera"),
        pytest.param(lambda t: 10 * min(t, 12), lambda t: 10 * min(t, 12), False, id="offline"),
        pytest.param(
            lambda t: 10 * max(0, t - 20), lambda t: 9 * max(0, t - 22), False, id="starting"
        ),
        pytest.param(lambda t: 10 * t, lambda t: 2 * t, True, id="too slow"),
        pytest.param(lambda t: 10 * t, lambda t: 10 * min(t, 12), True, id="stalled"),
    ],
)
def test_who_is_overloaded(decoded_at, analysed_at, overloaded):
    load = Load()
    found = [load.overloaded_since(t, decoded_at(t), analysed_at(t)) for t in range(40)]
    assert found[-1] == 29 if overloaded else set(found) == {None}
