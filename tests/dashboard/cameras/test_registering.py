import pytest
from django.core.exceptions import ValidationError

from dashboard.audit.models import Entry
from dashboard.cameras.addresses import Address, parse_url
from dashboard.cameras.models import Camera, Refusal
from dashboard.sites.models import Site

PASSWORD = "p@ss/w#rd?%23 +ü"


@pytest.fixture
def form(site):
    return {
        "site": site.pk,
        "name": "Gate",
        "address": "rtsp://gate.invalid/main",
        "username": "viewer",
        "rotation": "0",
        "down_after_s": "20",
        "enabled": "on",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" RTSP://cam:554/a?b=1 ", Address("rtsp://cam:554/a?b=1")),
        ("rtsps://[fd00::7]/a", Address("rtsps://[fd00::7]/a")),
        ("http://user@cam/a", Address("http://cam/a", "user")),
        ("rtsp://user:p%40ss%2523@cam/a", Address("rtsp://cam/a", "user", "p@ss%23")),
        ("rtsp://user:p@ss/w#rd?:@cam/a", Address("rtsp://cam/a", "user", "p@ss/w#rd?:")),
    ],
)
def test_a_pasted_url_is_split_and_decoded_once(text, expected):
    assert parse_url(text) == expected
    assert parse_url(expected.urls[0]) == expected


@pytest.mark.parametrize(
    "text",
    [
        "/etc/passwd",
        "file:///etc/passwd",
        "concat:a|b",
        "cam/a",
        "rtsp://",
        "rtsp://cam:99999/a",
        "rtsp://[/a",
        "rtsp://cam/a b",
        "rtsp://cam:554/a?password=p@ss",
        "rtsp://user:pw@cam/a?password=p@ss",
        "rtsp://user:100%ab@cam/a",
        "rtsp://admin:pw@10.0.0.5/live/admin/Top@canary",
        "rtsp://[fd00::5]:554/live?user=admin&pwd=Top@canary",
        "rtsp://10.0.0.5?user=admin&pwd=canary@99x",
        "rtsp://admin%3Acanary@10.0.0.5/live",
        "rtsp://a%00b:x@10.0.0.5/live",
        "rtsp://10.0.0.256/live",
        "http://cam/a\r\nHost: x",
        "rtsp://cam/" + "a" * 2000,
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(ValidationError):
        parse_url(text)


def test_a_new_camera_requires_helmet_and_work_clothes(admin_client):
    assert admin_client.get("/cameras/add/").context["form"]["required_gear"].value() == [
        "helmet",
        "work_clothes",
    ]


@pytest.mark.parametrize(("typed", "stored"), [("45", 45), ("0", 20), ("-3", 20), ("soon", 20)])
def test_the_time_on_the_floor_can_be_set_within_limits(admin_client, form, camera, typed, stored):
    admin_client.post(f"/cameras/{camera.pk}/", form | {"down_after_s": typed})
    assert Camera.objects.get().down_after_s == stored


def test_a_camera_may_require_nothing(admin_client, form):
    admin_client.post("/cameras/add/", form)
    assert Camera.objects.get().required == ()


def test_the_password_is_stored_encrypted_and_comes_back_unchanged(admin_client, form):
    admin_client.post(
        "/cameras/add/", form | {"password": " canary@/#?%23 +ü", "required_gear": ["belt"]}
    )
    assert "canary" not in str(Camera.objects.values().get())
    camera = Camera.objects.get()
    assert (camera.source.password, camera.required) == (" canary@/#?%23 +ü", ("belt",))


@pytest.mark.parametrize(
    "address", ["rtsp://user:canary@cam.invalid/a", "rtps://user:canary@cam.invalid/a"]
)
def test_a_form_with_errors_does_not_echo_a_pasted_password(admin_client, form, address):
    response = admin_client.post("/cameras/add/", form | {"name": "", "address": address})
    assert "required" in response.context["form"].errors["name"][0]
    assert "canary" not in response.text


def test_editing_keeps_the_password_for_the_same_host_only(admin_client, form, camera):
    url = f"/cameras/{camera.pk}/"
    admin_client.post(url, form | {"address": "rtsp://gate.invalid/sub"})
    assert Camera.objects.get().source == Address("rtsp://gate.invalid/sub", "viewer", "canary")
    assert (
        "Enter the password again"
        in admin_client.post(url, form | {"address": "rtsp://other.invalid/"}).text
    )
    assert Camera.objects.get().address == "rtsp://gate.invalid/sub"


def test_saving_settings_leaves_the_lease_alone(camera):
    Camera.objects.update(lease_epoch=7)
    camera.name = "Renamed"
    camera.save_settings()
    assert Camera.objects.values_list("name", "lease_epoch").get() == ("Renamed", 7)


def test_a_name_is_used_once(admin_client, form, camera):
    assert "already exists" in admin_client.post("/cameras/add/", form | {"name": "GATE"}).text
    assert Camera.objects.free_name("Gate") == "Gate 2"


def test_removing_a_camera_keeps_its_incidents(admin_client, incident):
    admin_client.post(f"/cameras/{incident.camera_id}/remove/")
    assert not Camera.objects.exists()
    assert "Gate" in admin_client.get(incident.get_absolute_url()).text


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("/flv?user=a&password=canary", "/flv?…"),
        ("/user=a_password=canary_channel=1.sdp", "/…"),
        ("/live/canary/main", "/live/…"),
        ("/stream1;canary", "/…"),
        ("/video?channel=1&x=%63anary", "/video?channel=1&…"),
        ("/h264/111111", "/h264/…"),
        ("/gate/index.m3u8", "/gate/index.m3u8"),
    ],
)
def test_a_password_in_the_path_is_kept_but_never_shown(admin_client, form, path, shown):
    typed = form | {"address": f"http://cam.invalid{path}", "substream": path}
    seen = [
        admin_client.post("/cameras/add/", typed | {"down_after_s": ""}).text,
        admin_client.post("/cameras/add/check/", typed | {"test": ""}).text,
    ]
    admin_client.post("/cameras/add/", typed)
    camera = Camera.objects.get()
    assert camera.address == camera.substream == f"http://cam.invalid{shown}"
    kept = {"address": camera.address, "substream": camera.substream, "purpose": "Entry"}
    assert admin_client.post(f"/cameras/{camera.pk}/", form | kept).status_code == 302
    assert Camera.objects.get().source == camera.source
    assert camera.source.location == camera.source.substream == typed["address"]
    seen += [
        admin_client.get(url).text
        for url in ("/cameras/", f"/cameras/{camera.pk}/", "/cameras/export/")
    ]
    assert "anary" not in str(
        [seen, *Entry.objects.values(), *Camera.objects.values(), repr(camera.source)]
    )


@pytest.mark.parametrize(
    ("make", "channel", "main", "substream"),
    [
        (
            "Axis",
            1,
            "/axis-media/media.amp?camera=1",
            "/axis-media/media.amp?camera=1&resolution=1280x720",
        ),
        (
            "Dahua",
            3,
            "/cam/realmonitor?channel=3&subtype=0",
            "/cam/realmonitor?channel=3&subtype=1",
        ),
        ("Hanwha", 1, "/profile2/media.smp", "/profile3/media.smp"),
        ("Hanwha", 2, "/1/profile2/media.smp", "/1/profile3/media.smp"),
        ("Hikvision", 16, "/Streaming/Channels/1601", "/Streaming/Channels/1602"),
        ("Reolink", 2, "/Preview_02_main", "/Preview_02_sub"),
        ("Uniview", 1, "/media/video1", "/media/video2"),
        ("Uniview recorder", 4, "/unicast/c4/s0/live", "/unicast/c4/s1/live"),
    ],
)
def test_a_make_gives_the_paths(admin_client, form, make, channel, main, substream):
    admin_client.post(
        "/cameras/add/",
        form
        | {"make": make, "channel": channel, "address": "cam.invalid:8554", "substream": "yes"},
    )
    camera, origin = Camera.objects.get(), "rtsp://cam.invalid:8554"
    assert (camera.address, camera.substream) == (origin + main, origin + substream)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"address": "http://169.254.0.7/a"}, "address"),
        ({"address": "http://2851995655/a"}, "address"),
        ({"address": "http://0xa9.0376.7/a"}, "address"),
        ({"address": "rtsp://[fe80::1%25eth0]/a"}, "address"),
        ({"address": "rtsp://[::ffff:169.254.0.7]/a"}, "address"),
        ({"address": "rtsp://0.0.0.0/a"}, "address"),
        ({"substream": "rtsp://other.invalid/sub"}, "substream"),
        ({"substream": "sub"}, "substream"),
        ({"password": "@" * 41}, "password"),
    ],
)
def test_what_cannot_or_must_not_work_is_refused(admin_client, form, change, field):
    assert list(admin_client.post("/cameras/add/check/", form | change).json()["errors"]) == [field]


@pytest.mark.parametrize(("host", "taken"), [("10.20.3.4", True), ("10.21.3.4", False)])
def test_a_site_can_be_limited_to_networks(admin_client, form, host, taken):
    Site.objects.update(camera_networks="10.20.0.0/16")
    admin_client.post("/cameras/add/", form | {"address": f"rtsp://{host}/"})
    assert Camera.objects.exists() == taken


@pytest.mark.parametrize(
    ("typed", "taken"),
    [("yard.mp4", True), ("../secret.mp4", False), ("link.mp4", False), ("absent.mp4", False)],
)
def test_files_come_only_from_the_set_folder(admin_client, form, settings, tmp_path, typed, taken):
    (folder := tmp_path / "videos").mkdir()
    for path in (folder / "yard.mp4", tmp_path / "secret.mp4"):
        path.touch()
    (folder / "link.mp4").symlink_to(tmp_path / "secret.mp4")
    admin_client.post("/cameras/add/", form | {"address": folder / typed})
    assert not Camera.objects.exists()
    settings.VIDEO_DIR = folder
    admin_client.post("/cameras/add/", form | {"address": typed})
    assert Camera.objects.exists() == taken


def test_a_change_is_logged_without_the_password(admin_client, form, camera):
    admin_client.post(
        f"/cameras/{camera.pk}/", form | {"password": PASSWORD, "required_gear": "helmet"}
    )
    assert Entry.objects.values_list("username", "site_name", "subject", "details").get() == (
        "admin",
        "North",
        "Camera Gate",
        "Required gear: Helmet, Work clothes → Helmet\nPassword: the old one → a new one",
    )


def test_a_refused_password_is_not_tested_again_until_an_edit(admin_client, form, camera):
    def test(**change):
        url = f"/cameras/{camera.pk}/check/"
        return admin_client.post(url, form | change | {"test": ""}).json()["probe"]["streams"]

    Refusal.objects.note(camera.source.fingerprint)
    assert "30 minutes" in test()[0]["problem"]
    assert test(password="another") is None
    admin_client.post(f"/cameras/{camera.pk}/", form)
    assert test() is None


@pytest.mark.parametrize(
    ("old_path", "new_address", "substream"),
    [
        (
            "/Streaming/Channels/102",
            "rtsps://cam.invalid/Streaming/Channels/301",
            "rtsps://cam.invalid/Streaming/Channels/302",
        ),
        ("/stream2", "rtsp://cam.invalid/Streaming/Channels/301", None),
        ("/Streaming/Channels/102", "rtsp://cam.invalid/stream1", None),
    ],
)
def test_a_substream_never_stays_behind_when_the_address_changes(
    admin_client, form, old_path, new_address, substream
):
    admin_client.post(
        "/cameras/add/",
        form | {"make": "Hikvision", "address": "cam.invalid", "substream": old_path},
    )
    camera = Camera.objects.get()
    page = admin_client.post(
        f"/cameras/{camera.pk}/", form | {"address": new_address, "substream": camera.substream}
    )
    assert Camera.objects.get().substream == substream if substream else "path again" in page.text


def test_a_pasted_login_replaces_both_fields(admin_client, form):
    admin_client.post(
        "/cameras/add/", form | {"address": "rtsp://new:pasted@cam.invalid/", "password": "old"}
    )
    assert Camera.objects.get().source == Address("rtsp://cam.invalid/", "new", "pasted")


def test_under_another_secret_key_the_password_is_asked_for(admin_client, form, camera):
    Camera.objects.update(sealed_address="under another key")
    assert "Enter the password again" in admin_client.post(f"/cameras/{camera.pk}/", form).text


def test_a_camera_outside_new_networks_can_still_be_switched_off(admin_client, form):
    admin_client.post("/cameras/add/", form := form | {"address": "rtsp://10.9.0.1/"})
    Site.objects.update(camera_networks="10.20.0.0/16")
    admin_client.post(f"/cameras/{Camera.objects.get().pk}/", form | {"enabled": ""})
    assert not Camera.objects.get().enabled
