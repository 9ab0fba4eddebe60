"""What `doctor` looks at. Each check says how it found things, or raises what is wrong and the fix."""

import shutil
import smtplib
import ssl
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta

import redis
from django.conf import settings
from django.core import mail
from django.db import Error as DatabaseError
from django.db import NotSupportedError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Max
from django.db.models.functions import Now
from django.utils import timezone

from dashboard.audit.models import Entry
from dashboard.cameras import encryption
from dashboard.cameras.models import Worker
from dashboard.incidents import disk
from dashboard.operations.services import ping_redis
from dashboard.weights.models import WeightSet
from detector.errors import Unusable
from detector.ppe.calibration import Calibration
from detector.runtimes import runs_on_cuda
from detector.vocabulary import Device
from detector.weights import models_in
from sitesafety.environment import KEY_FILE
from sitesafety.upkeep.backups import SEALED, has_tables

GB, LEAST_SHARED_MEMORY = 2**30, 256 * 2**20
MOST_SKEW, MOST_SET_BACK = timedelta(seconds=2), timedelta(minutes=1)
LEAST_KEY_LENGTH = 32
CONNECTING_FIXES = {
    "password authentication": "Correct the user and password in DATABASE_URL.",
    "does not exist": "Create that database, or correct its name in DATABASE_URL.",
    "": "Start Postgres, or correct the host and port in DATABASE_URL.",
}


@dataclass
class Ailment(Exception):
    what: str
    fix: str


@dataclass
class Doctor:
    has_data: bool = False  # the tables can be read

    def database(self) -> str:
        is_file = connection.vendor == "sqlite"
        try:
            if not is_file:  # the pool would only say that it timed out
                with connection.wrap_database_errors:
                    connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]
            if not has_tables():
                return "none yet; the first start makes it"
            if (
                is_file
                and (said := connection.cursor().execute("PRAGMA quick_check").fetchone()[0])
                != "ok"
            ):
                raise DatabaseError(said)
            loader = (executor := MigrationExecutor(connection)).loader
        except NotSupportedError as error:
            raise Ailment(str(error), "Upgrade it.") from None
        except DatabaseError as error:
            what = str(error).strip().splitlines()[0]
            fix = next(fix for sign, fix in CONNECTING_FIXES.items() if sign in what)
            raise Ailment(
                what, "Restore a backup into an empty folder." if is_file else fix
            ) from None
        if loader.applied_migrations.keys() - loader.graph.nodes.keys():
            raise Ailment("it is from a later version", "Upgrade SiteSafety on this host.")
        if executor.migration_plan(loader.graph.leaf_nodes()):
            raise Ailment(
                "it is from an earlier version", "Start `sitesafety serve`, which migrates it."
            )
        self.has_data = True
        return f"{connection.display_name} {'.'.join(map(str, connection.get_database_version()))}"

    def redis(self) -> str:
        if not settings.REDIS_URL:
            return "not used; `serve` runs its own worker"
        try:
            ping_redis(settings.REDIS_URL)
        except redis.AuthenticationError:
            raise Ailment("it refuses the password", "Correct the password in REDIS_URL.") from None
        except redis.RedisError, ValueError:
            fix = "Start Redis, or correct REDIS_URL: redis://:password@host:6379/0."
            raise Ailment("it does not answer", fix) from None
        return "it answers"

    def gpu(self) -> str:
        device, tool = Device(settings.DEVICE), shutil.which("nvidia-smi")
        if device != Device.CPU and runs_on_cuda(Device.AUTO):
            return "CUDA is usable"
        listed = tool and subprocess.run([tool, "-L"], capture_output=True, timeout=30).stdout
        if device == Device.CUDA or (
            device == Device.AUTO and listed and listed.startswith(b"GPU")
        ):
            fix = "Check nvidia-smi, CUDA_VISIBLE_DEVICES and the driver's version, or set the device to cpu."
            raise Ailment("PyTorch finds no usable NVIDIA GPU", fix)
        return "none is used; the networks run on the CPU"

    def weights(self) -> str:
        active = WeightSet.objects.active_folder() if self.has_data else None
        for folder, fix in (
            (
                settings.WEIGHTS_DIR,
                "Mend or unset SITESAFETY_WEIGHTS_DIR, or install SiteSafety again.",
            ),
            (
                active or settings.WEIGHTS_DIR,
                "Mount the media folder here, or roll back on the models page.",
            ),
        ):
            try:
                models = models_in(folder)
                sizes = [each.size for each in models.weights.values()]
                doubted = ", ".join(Calibration.load(models).low_confidence) or "none"
            except (Unusable, OSError) as error:
                raise Ailment(str(error), fix) from None
        return f"{models.digest} at {sizes[0]} px; low confidence: {doubted}"

    def disk(self) -> str:
        for folder in (settings.DATA_DIR, settings.MEDIA_ROOT, settings.SPOOL_DIR):
            try:
                folder.mkdir(exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
            except OSError as error:
                fix = "Give it to the user that SiteSafety runs as, and see that it has room."
                raise Ailment(f"{folder} cannot be written: {error.strerror}", fix) from None
        free = f"{disk.free_bytes() / GB:.1f} GB are free in {settings.DATA_DIR}"
        if not disk.has_room():
            fix = "Make room, lower SITESAFETY_MEDIA_LIMIT_GB, or keep pictures for fewer days."
            raise Ailment(f"only {free}, so incidents get no pictures", fix)
        if shutil.disk_usage("/dev/shm").total < LEAST_SHARED_MEMORY:
            fix = "On a worker, give it 4 MB for each 1080p camera and at least 256 MB (Docker's shm_size)."
            raise Ailment("/dev/shm, through which frames pass, is small", fix)
        return free

    def clock(self) -> str:
        fix = "Have NTP keep every host's clock, as with `timedatectl set-ntp true`."
        if not self.has_data:
            return "there is nothing to compare it with"
        theirs = MigrationRecorder.Migration.objects.annotate(now=Now()).values_list(
            "now", flat=True
        )[0]
        if abs(skew := timezone.now() - theirs) > MOST_SKEW:
            raise Ailment(f"it is {skew.total_seconds():+.0f} s off the database's", fix)
        latest = Entry.objects.aggregate(at=Max("at"))["at"]
        if latest and latest - timezone.now() > MOST_SET_BACK:
            raise Ailment(
                f"it is behind the audit log, which reaches {latest:%Y-%m-%d %H:%M} UTC", fix
            )
        return "it agrees with the database"

    def key(self) -> str:
        if len(settings.SECRET_KEY) < LEAST_KEY_LENGTH:
            fix = "Back up, and restore under a key from scripts/make-secrets."
            raise Ailment(f"it has fewer than {LEAST_KEY_LENGTH} characters", fix)
        path = settings.DATA_DIR / KEY_FILE
        if path.exists() and path.stat().st_mode & 0o077:
            raise Ailment("other users may read it", f"Run chmod 600 {path}")
        pairs = (
            pair for m, f in SEALED if self.has_data for pair in m.objects.values_list("name", f)
        )
        if lost := [name for name, token in pairs if encryption.unseal(token) is None]:
            fix = "Put the old secret_key or SITESAFETY_SECRET_KEY back, or enter those addresses again."
            raise Ailment(
                f"it does not open the address of {', '.join(lost[:5])}{' …' * (len(lost) > 5)}",
                fix,
            )
        return "it opens every stored address"

    def mail(self) -> str:
        if not settings.SMTP_URL:
            return "no server is set, so reports and password links are not mailed"
        try:
            with mail.mailers.default:
                pass
        except smtplib.SMTPAuthenticationError:
            fix = "Correct them in SITESAFETY_SMTP_URL, percent-encoded."
            raise Ailment("the server refuses the user or password", fix) from None
        except ssl.SSLError, smtplib.SMTPNotSupportedError:
            fix = "Use smtps:// for port 465 and smtp:// for 587, with the name on its certificate."
            raise Ailment("the server offers no TLS that can be trusted", fix) from None
        except OSError:
            raise Ailment(
                "the server does not answer", "Correct SITESAFETY_SMTP_URL's host and port."
            ) from None
        return "the server lets us in"

    def workers(self) -> str:
        if not self.has_data:
            return "none yet"
        alive, dead = Worker.objects.alive(), Worker.objects.dead()
        if settings.REDIS_URL and not alive:
            raise Ailment(
                "none is running, so no camera is watched", "Start one, and read its log."
            )
        if settings.REDIS_URL and dead:
            raise Ailment(f"{dead[0].host} has died", "Start it again, and read its log.")
        if strained := alive.filter(is_strained=True).first():
            raise Ailment(f"{strained.host} has too much to do", "Add a worker, or use substreams.")
        return f"{len(alive)} running"


def examine() -> Iterator[tuple[str, str, str]]:
    """Each check's name, what it found, and the fix if that is wrong."""
    doctor = Doctor()
    for name in ("database", "redis", "gpu", "weights", "disk", "clock", "key", "mail", "workers"):
        check: Callable[[], str] = getattr(doctor, name)
        try:
            yield name, check(), ""
        except Ailment as ailment:
            yield name, ailment.what, ailment.fix
