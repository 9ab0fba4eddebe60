import pytest
from django.core.exceptions import ValidationError

from dashboard.cameras.addresses import Address, parse_url
from dashboard.cameras.models import Camera

FORM = {
    "name": "Gate",
    "address": "rtsp://gate.invalid/main",
    "username": "viewer",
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
    assert parse_url(expected.url) == expected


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
        "http://cam/a\r\nHost: x",
        "rtsp://cam/" + "a" * 2000,
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(ValidationError):
        parse_url(text)


@pytest.mark.parametrize(
    "path", ["flv?user=a&password=canary", "user=a_password=canary_channel=1.sdp"]
)
def test_a_password_given_as_a_parameter_is_not_shown(admin_client, path):
    admin_client.post("/cameras/add/", FORM | {"address": f"http://cam.invalid/{path}"})
    camera = Camera.objects.get()
    for url in ("/cameras/", f"/cameras/{camera.pk}/"):
        assert "canary" not in admin_client.get(url).text
    assert "canary" not in camera.source.suggested_name
    admin_client.post(
        f"/cameras/{camera.pk}/", FORM | {"name": "Renamed", "address": camera.source.shown}
    )
    assert Camera.objects.get(name="Renamed").address == camera.address


def test_a_new_camera_requires_helmet_and_work_clothes(admin_client):
    assert admin_client.get("/cameras/add/").context["form"]["required_gear"].value() == [
        "helmet",
        "work_clothes",
    ]


@pytest.mark.parametrize(("typed", "stored"), [("45", 45), ("0", 20), ("-3", 20), ("soon", 20)])
def test_the_time_on_the_floor_can_be_set_within_limits(admin_client, camera, typed, stored):
    admin_client.post(f"/cameras/{camera.pk}/", FORM | {"down_after_s": typed})
    assert Camera.objects.get().down_after_s == stored


def test_a_camera_may_require_nothing(admin_client):
    admin_client.post("/cameras/add/", FORM)
    assert Camera.objects.get().required == ()


def test_the_password_is_stored_encrypted_and_comes_back_unchanged(admin_client):
    admin_client.post(
        "/cameras/add/", FORM | {"password": " canary@/#?%23 +ü", "required_gear": ["belt"]}
    )
    assert "canary" not in str(Camera.objects.values().get())
    camera = Camera.objects.get()
    assert (camera.source.password, camera.required) == (" canary@/#?%23 +ü", ("belt",))


@pytest.mark.parametrize(
    "address", ["rtsp://user:canary@cam.invalid/a", "rtps://user:canary@cam.invalid/a"]
)
def test_a_form_with_errors_does_not_echo_a_pasted_password(admin_client, address):
    response = admin_client.post("/cameras/add/", FORM | {"name": "", "address": address})
    assert "required" in response.context["form"].errors["name"][0]
    assert "canary" not in response.text


def test_editing_keeps_the_password_for_the_same_host_only(admin_client, camera):
    url = f"/cameras/{camera.pk}/"
    admin_client.post(url, FORM | {"address": "rtsp://gate.invalid/sub"})
    assert Camera.objects.get().source == Address("rtsp://gate.invalid/sub", "viewer", "canary")
    assert (
        "Enter the password again"
        in admin_client.post(url, FORM | {"address": "rtsp://other.invalid/"}).text
    )
    assert Camera.objects.get().address == "rtsp://gate.invalid/sub"


def test_saving_settings_leaves_the_lease_alone(camera):
    Camera.objects.update(lease_epoch=7)
    camera.name = "Renamed"
    camera.save_settings()
    assert Camera.objects.values_list("name", "lease_epoch").get() == ("Renamed", 7)


def test_a_name_is_used_once(admin_client, camera):
    assert "already exists" in admin_client.post("/cameras/add/", FORM).text
    assert Camera.objects.free_name("Gate") == "Gate 2"


def test_removing_a_camera_keeps_its_incidents(admin_client, incident):
    admin_client.post(f"/cameras/{incident.camera_id}/remove/")
    assert not Camera.objects.exists()
    assert "Gate" in admin_client.get(incident.get_absolute_url()).text
