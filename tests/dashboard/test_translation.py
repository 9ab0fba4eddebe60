import gettext
import re
import shutil
import subprocess
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from dashboard import wording
from dashboard.accounts.models import Role
from dashboard.audit.models import Entry
from dashboard.sites.models import Shift
from dashboard.sites.periods import DAYS
from dashboard.zones.models import Permit
from detector.sources import Problem
from detector.video import images
from detector.vocabulary import Item, Kind
from detector.weights import vetting
from sitesafety.worker import examiner, recordings
from tests.support.processes import BIN, ROOT, clean_environment, program
from tests.support.records import add_contact, member

CATALOGS = "locale/zh_Hans/LC_MESSAGES"
CHINESE = re.compile("[\u4e00-\u9fff]")
TELLTALE = re.compile(
    r"(?i)\b(the|and|to|for|no|add|edit|save|name|site|camera|zone|helmet|belt|falls?|mon)\b"
)


def catalog(path):
    with path.open("rb") as file:
        return {key: text for key, text in gettext.GNUTranslations(file)._catalog.items() if key}


def speak(client, language):
    client.cookies[settings.LANGUAGE_COOKIE_NAME] = language


def words_on(response):
    html = re.sub(r"(?s)<(script|code)\b.*?</\1>", "", response.text)
    labels = re.findall(r'\b(?:aria-label|alt|title|placeholder)="([^"]*)"', html)
    return " ".join([strip_tags(html.replace("<", " <")), *labels])


@pytest.mark.parametrize("domain", ["django", "djangojs"])
def test_every_message_is_translated_and_compiled(domain, tmp_path):
    msgfmt, msgcmp = program("msgfmt"), program("msgcmp")
    committed = ROOT / "dashboard" / CATALOGS / f"{domain}.po"
    unwanted = shutil.ignore_patterns("__pycache__", "locale")
    copy = shutil.copytree(ROOT / "dashboard", tmp_path / "dashboard", ignore=unwanted)
    (copy / "locale").mkdir()
    extract = [BIN / "django-admin", "makemessages", "--locale", "zh_Hans", "--domain", domain]
    subprocess.run(extract, cwd=copy, env=clean_environment(), check=True)

    # It fails for a message that is missing, empty or fuzzy.
    subprocess.run([msgcmp, committed, copy / CATALOGS / f"{domain}.po"], check=True)
    subprocess.run([msgfmt, "--check-format", "-o", tmp_path / "fresh.mo", committed], check=True)
    assert catalog(committed.with_suffix(".mo")) == catalog(tmp_path / "fresh.mo")


def test_what_is_written_without_django_is_listed_for_translation():
    written = {*(kind.label for kind in Kind), *(item.label for item in Item), *Problem}
    written |= {recordings.TOO_LONG, recordings.TOO_LARGE, images.TOO_LARGE, examiner.BLIND}
    written |= {
        text for name, text in vars(vetting).items() if name.isupper() and isinstance(text, str)
    }
    assert written <= set(wording.FROM_THE_DETECTOR)
    assert wording.WEEKDAYS == DAYS


def test_every_page_is_in_chinese(admin_client, site, camera, zone, incident):
    shift = Shift.objects.create(site=site, name="Night", days=[0, 1, 2], start="22:00", end="6:00")
    zone.shifts.add(shift)
    until = timezone.now() + timedelta(hours=1)
    Permit.objects.create(zone=zone, kind=Kind.NO_BELT, reason="Lift", until=until)
    contact, user = add_contact(site, "Medic"), member("lin", site, Role.SUPERVISOR)
    pages = {
        None: "live incidents cameras camera-add camera-import contacts deliveries sites site-add "
        "review review-rules report subscriptions uploads tokens storage review-training models status "
        "users user-add audit password_change password_reset password_reset_done login",
        site: "site-edit site-remove privacy contact-add",
        camera: "camera-edit camera-health camera-remove zones zone-add",
        zone: "zone-edit zone-remove permit-add",
        contact: "contact-edit contact-remove",
        user: "user-edit",
        incident: "incident",
    }
    speak(admin_client, "zh-hans")
    for row, names in pages.items():
        for name in names.split():
            response = admin_client.get(reverse(name, args=[row.pk] if row else []))
            words = words_on(response)
            assert response.status_code == 200, name
            assert CHINESE.search(words), name
            assert not TELLTALE.findall(words), name


def test_errors_are_in_chinese(owner, site):
    speak(owner, "zh-hans")
    typed = {"site": site.pk, "name": "Gate", "address": "rtsp://gate.invalid/a b"}
    errors = owner.post(reverse("camera-check"), typed).json()["errors"]
    assert CHINESE.search(errors["address"][0])


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_names_within_sentences_stay_escaped(owner, camera, zone, language):
    camera.name = zone.name = '"><i>'
    camera.save()
    zone.save()
    speak(owner, language)
    for name, row in [("zones", camera), ("zone-remove", zone), ("privacy", camera.site)]:
        assert "<i>" not in owner.get(reverse(name, args=[row.pk])).text


def test_the_audit_log_is_english_whoever_writes_it(admin_client, site, camera, zone):
    contact, user = add_contact(site, "Medic"), member("lin", site, Role.SUPERVISOR)
    until = (timezone.now() + timedelta(days=2)).strftime("%Y-%m-%dT%H:%M")

    def weekly(prefix, **more):
        fields = {"days": [0, 1, 2, 5], "start": "22:00", "end": "06:00", **more}
        counts = {f"{prefix}-TOTAL_FORMS": 1, f"{prefix}-INITIAL_FORMS": 0}
        return counts | {f"{prefix}-0-{name}": value for name, value in fields.items()}

    of_site = {"time_zone": "UTC", "keep_pictures_days": 9, "keep_statistics_days": 9} | weekly(
        "shifts", name="Night"
    )
    of_camera = {"address": camera.address, "rotation": 90, "down_after_s": 20}
    of_zone = {"kind": "gear", "outline": zone.points} | weekly("periods")
    gear = {"required_gear": ["helmet", "belt"]}
    edits = [
        ("site-edit", site, of_site),
        ("camera-edit", camera, of_camera | gear),
        ("zone-edit", zone, of_zone | gear),
        ("permit-add", zone, {"kind": Kind.NO_BELT, "until": until, "reason": "Lift"}),
        ("contact-edit", contact, {"topics": ["fall"], "language": "en"} | weekly("periods")),
        ("user-edit", user, {"username": "lin", f"site_{site.pk}": Role.MANAGER.value}),
    ]

    @transaction.atomic
    def written_in(language):
        speak(admin_client, language)
        for name, row, typed in edits:
            response = admin_client.post(reverse(name, args=[row.pk]), {"name": str(row)} | typed)
            assert response.status_code == 302, name
        rows = list(Entry.objects.values_list("action", "subject", "details"))
        transaction.set_rollback(True)
        return rows

    english = written_in("en")
    assert len(english) == len(edits)
    assert written_in("zh-hans") == english
