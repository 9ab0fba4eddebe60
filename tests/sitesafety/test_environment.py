import subprocess
from concurrent.futures import ThreadPoolExecutor

from sitesafety.environment import secret_key
from tests.support.processes import ROOT, clean_environment


def test_processes_that_start_together_share_one_private_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(secret_key, [tmp_path] * 8))
    assert len(key) >= 50
    assert (tmp_path / "secret_key").stat().st_mode & 0o077 == 0
    (tmp_path / "other").mkdir()
    assert secret_key(tmp_path / "other") != key


def test_production_secrets_are_random_private_and_never_replaced(tmp_path):
    def make(name):
        subprocess.run([ROOT / "scripts/make-secrets", tmp_path / name], check=True)
        return (tmp_path / name).read_text()

    first = make("a")
    assert make("a") == first
    assert len({line.split("=")[1] for line in (first + make("b")).split()}) == 8
    assert (tmp_path / "a").stat().st_mode & 0o077 == 0


def test_djangos_deployment_check_is_clean_behind_tls(tmp_path):
    environment = clean_environment(
        SITESAFETY_DATA_DIR=tmp_path, SITESAFETY_URL="https://safety.example.com"
    )
    command = ["sitesafety", "check", "--deploy", "--fail-level", "DEBUG"]
    assert "no issues (0 silenced)" in subprocess.check_output(command, env=environment, text=True)
