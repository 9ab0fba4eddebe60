import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from dashboard.audit.models import Entry
from dashboard.cameras.addresses import Address
from dashboard.cameras.models import Camera
from tests.support.records import add_camera

PASSWORD = "p@ss/w#rd?%23 +ü"
CLEAN = f"""site,name,make,address,username,password,required_gear,down_after_s,enabled
North,Tor Süd,Dahua,10.0.0.7,viewer,{PASSWORD},helmet work_clothes,30,yes
South,Kran,,rtsp://10.0.0.8/stream1,,,none,20,no
"""
EXPECTED = [
    (
        "North",
        "Tor Süd",
        Address("rtsp://10.0.0.7/cam/realmonitor?channel=1&subtype=0", "viewer", PASSWORD),
        ["helmet", "work_clothes"],
        30,
        True,
    ),
    ("South", "Kran", Address("rtsp://10.0.0.8/stream1"), [], 20, False),
]


def preview(client, data):
    data = data.encode() if isinstance(data, str) else data
    return client.post("/cameras/import/", {"file": SimpleUploadedFile("cameras.csv", data)})


def load(client, data):
    page = preview(client, data)
    assert "previewed" in page.text, page.text
    assert (
        client.post("/cameras/import/", {"previewed": page.context["previewed"]}).status_code == 302
    )


def stored():
    return [
        (c.site.name, c.name, c.source, c.required_gear, c.down_after_s, c.enabled)
        for c in Camera.objects.all()
    ]


VARIANTS = {
    "clean": CLEAN,
    "UTF-8 from Excel": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "German Excel": CLEAN.replace(",", ";")
    .replace("yes", "WAHR")
    .replace(";no\n", ";FALSCH\n")
    .encode("cp1252"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title and blanks": "sep=,\nOur cameras,,\n\n" + CLEAN.replace("\n", ",,\n,,,\n"),
    "typed by hand": CLEAN.replace(",", ", ")
    .replace("required_gear", "Required gear ")
    .replace("North", "north"),
    "gear as a list": CLEAN.replace("helmet work_clothes", '"Work clothes, Helmet"'),
    "decimals": CLEAN.replace("30", "30.0"),
    "decomposed letters": CLEAN.replace("ü", "u\u0308"),
    "scientific format": CLEAN.replace("30", "3.00E+01"),
}


@pytest.mark.parametrize("data", VARIANTS.values(), ids=VARIANTS)
def test_a_file_gives_the_same_cameras_however_it_was_saved(admin_client, other_site, data):
    load(admin_client, data)
    assert stored() == EXPECTED


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("东门摄像头", "gbk"), ("塔吊", "gbk"), ("Entrée côté été", "cp1252"), ("Größe", "cp1252")],
)
def test_a_windows_code_page_is_read(owner, name, encoding):
    load(
        owner,
        f"name;address;username;password\n{name};rtsp://10.0.0.1/x;viewer;secret\n".encode(
            encoding
        ),
    )
    assert Camera.objects.get().name == name


def test_a_preview_stores_nothing_and_shows_no_password(admin_client, other_site):
    page = preview(admin_client, CLEAN).text
    assert "Tor Süd" in page
    assert "w#rd" not in page
    assert stored() == []


def test_each_bad_row_is_named_and_none_is_imported(owner, other_site):
    page = preview(
        owner,
        """site,name,address,password,required_gear,rotation
North,Good,rtsp://10.0.0.7/
South,Not theirs,rtsp://10.0.0.7/
North,good,rtsp://10.0.0.8/
North,A,ftp://viewer:canary@10.0.0.7/
North,B,rtsp://10.0.0.7/,,canary
North,C,rtsp://10.0.0.7/,1.23457E+11
North,D,rtsp://10.0.0.7/,,helmet,0,canary
North,,rtsp://10.0.0.7/
North,E,rtsp://10.0.0.7/,,,45
""",
    )
    errors = {
        row.line: row.errors[0].split(":")[0][:13]
        for row in page.context["found"].rows
        if row.errors
    }
    assert errors == {
        3: "site", 4: "name", 5: "address", 6: "required_gear", 7: "password", 8: "It has more c", 9: "name",
        10: "rotation",
    }  # fmt: skip
    assert "canary" not in page.text
    owner.post("/cameras/import/", {"previewed": page.context["previewed"]})
    assert stored() == []


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PK\x03\x04\x14\x00", "workbook"),
        (b"Gate,rtsp://10.0.0.7/\n", "needs a heading"),
        (b"name,address\n", "from 1 to 1000 rows"),
        (b"name,address\n" + b"a,b\n" * 1001, "from 1 to 1000 rows"),
        (b"name,address,url\na,b,c\n", "twice"),
        (b'name,address\n"a,rtsp://10.0.0.7/\nb,rtsp://10.0.0.8/\n', "quote"),
        (b"x" * (2**20 + 1), "larger than 1 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unusable_file_is_told_why(owner, data, message):
    assert message in preview(owner, data).text


def test_an_export_holds_no_secret_or_formula_and_imports_as_it_was(owner, site):
    address = Address("rtsp://10.0.0.7/canary/1", "@viewer", "canary", "rtsp://10.0.0.7/canary/2")
    add_camera("=1+1", site, address, purpose="'-quoted", required_gear=[], rotation=180)
    before = Camera.objects.values().get()
    data = owner.get("/cameras/export/").content
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert (row["name"], row["username"], row["address"]) == (
        "'=1+1",
        "'@viewer",
        "rtsp://10.0.0.7/…",
    )
    assert b"canary" not in data
    load(owner, data)
    assert Camera.objects.values().get() == before
    assert [entry.action for entry in Entry.objects.all()] == ["exported"]


def test_a_row_changes_only_what_it_states(owner, camera):
    load(owner, "name,address,purpose,required_gear\nGate,,Entry,\n")
    changed = Camera.objects.get()
    assert (changed.purpose, changed.source, changed.required) == (
        "Entry",
        camera.source,
        camera.required,
    )
