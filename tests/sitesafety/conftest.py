import pytest

from sitesafety import cli


@pytest.fixture
def run(runtime, monkeypatch, capsys, tmp_path):
    """Gives what a command printed, or fails with its message."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["sitesafety", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            cli.main()
        if exit_.value.code:
            raise ValueError(exit_.value.code)
        return capsys.readouterr().out

    return run
