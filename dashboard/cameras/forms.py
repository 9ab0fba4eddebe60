from dataclasses import replace
from typing import Any

from django import forms
from django.db import transaction

from dashboard.accounts.models import Role, Visitor
from dashboard.audit import log
from dashboard.cameras import addresses, paths
from dashboard.cameras.addresses import MAX_LENGTH, Address
from dashboard.cameras.models import Camera, Refusal, Worker
from dashboard.sites.models import Site

CONNECTION = ("site", "make", "channel", "address", "substream", "username", "password", "rotation")
OF_THE_MAKE = "yes"  # as a substream
ENTER_ALL = f"Enter it in full: {paths.HIDDEN} stands for a part that is not shown."


def text_input(**attributes: str) -> forms.TextInput:
    return forms.TextInput({"autocomplete": "off", "spellcheck": "false"} | attributes)


def with_scheme(text: str) -> str:
    return text if "://" in text else f"rtsp://{text}"


class CameraForm(forms.ModelForm):  # type: ignore[type-arg]
    make = forms.ChoiceField(
        required=False, choices=[("", "Other"), *((m, m) for m in paths.MAKES)]
    )
    channel = forms.IntegerField(required=False, min_value=1, max_value=256, initial=1)
    address = forms.CharField(
        max_length=MAX_LENGTH,
        help_text="RTSP, RTSPS, or HTTP(S) with MJPEG or HLS. With a make, the host is enough.",
        widget=text_input(placeholder="rtsp://192.168.1.20:554/stream1"),
    )
    substream = forms.CharField(
        required=False,
        max_length=MAX_LENGTH,
        help_text="A smaller stream's path, to be analysed instead. It spares the processor, "
        "but distant people become too small to judge.",
        widget=text_input(),
    )
    username = forms.CharField(
        label="User name", required=False, max_length=200, widget=text_input()
    )
    password = forms.CharField(
        required=False,
        strip=False,
        max_length=200,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Stored encrypted and never shown again.",
    )
    required_gear = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="In the whole picture; zones can add more. Falls are always watched. "
        "Low-confidence checks raise no alarm: they go to review.",
    )

    class Meta:
        model = Camera
        fields = [
            "site",
            "name",
            "purpose",
            "rotation",
            "required_gear",
            "down_after_s",
            "pans",
            "enabled",
        ]
        labels = {
            "enabled": "Watch this camera",
            "down_after_s": "Seconds on the floor",
            "pans": "It pans or tours by itself",
        }
        help_texts = {
            "purpose": "Why it is there, for the site's privacy page.",
            "down_after_s": "After this long a fall escalates, and someone found lying is reported.",
            "pans": "Then it is never reported as moved.",
        }

    def __init__(self, data: Any, instance: Camera, user: Visitor) -> None:
        self.user, self.stored = user, instance.source
        self.before = instance.settings() if instance.pk else {}
        initial = {name: getattr(instance, name) for name in ("address", "substream", "username")}
        super().__init__(data, instance=instance, initial=initial)
        fields: dict[str, Any] = self.fields
        fields["site"].queryset = Site.objects.visible_to(user, Role.ADMIN)
        fields["site"].empty_label = None
        fields["site"].disabled = bool(
            instance.pk
        )  # its incidents and shifts could not move with it
        fields["required_gear"].choices = Worker.objects.gear_labels().items()
        if self.stored and self.stored.password:
            fields["password"].help_text = "Leave empty to keep the saved password."

    def make_paths(self) -> list[str]:
        make, channel = self.cleaned_data.get("make"), self.cleaned_data.get("channel")
        return paths.paths_of(make, channel or 1) if make else []

    def main_stream(self, text: str) -> Address:
        if self.stored and text == self.initial["address"]:
            return Address(self.stored.location)
        if paths.HIDDEN in text:
            raise forms.ValidationError(ENTER_ALL)
        if file := addresses.in_video_folder(text):
            return file
        address = addresses.parse_url(with_scheme(text) if self.make_paths() else text)
        if self.make_paths() and address.location.rstrip("/") == address.origin:
            address = replace(address, location=address.origin + self.make_paths()[0])
        return address

    def substream_of(self, main: Address, text: str) -> str:
        if not text:
            return ""
        if self.stored and text == self.initial["substream"]:
            if main.host == self.stored.host:
                return self.stored.substream
        elif text.lower() == OF_THE_MAKE and self.make_paths():
            text = self.make_paths()[1]
        if paths.HIDDEN in text:
            raise forms.ValidationError(ENTER_ALL)
        if main.is_file or not ("://" in text or text.startswith("/")):
            raise forms.ValidationError("Enter a path on the same camera, such as /stream2.")
        substream = addresses.parse_url(
            text if "://" in text else main.origin + text.replace("@", "%40")
        )
        if substream.host != main.host:
            raise forms.ValidationError("It must be on the same host and port as the address.")
        return substream.location

    def with_login(self, main: Address) -> Address:
        username = main.username or self.cleaned_data.get("username", "")
        password = self.cleaned_data.get("password", "") or main.password
        if not password and username and self.stored and self.stored.password:
            if main.host != self.stored.host:  # or editing could send the password anywhere
                raise forms.ValidationError("Enter the password again for the new address.")
            password = self.stored.password
        addresses.check_credentials(main := replace(main, username=username, password=password))
        return main

    def clean(self) -> None:
        super().clean()
        site, name = self.cleaned_data.get("site"), self.cleaned_data.get("name")
        if Camera.objects.filter(site=site, name=name).exclude(pk=self.instance.pk).exists():
            self.add_error("name", "A camera with this name already exists on this site.")
        if not (site and (text := self.cleaned_data.get("address"))):
            return
        field = "address"
        try:
            addresses.check_host(main := self.main_stream(text), site.networks)
            field = "substream"
            main = replace(
                main, substream=self.substream_of(main, self.cleaned_data.get(field, ""))
            )
            field = "password"
            self.source = self.with_login(main)
        except forms.ValidationError as error:
            self.add_error(field, error)

    def forget_secrets(self) -> None:
        """Before the form goes back to the browser, which must not get a typed password with it."""
        if not self.is_bound:
            return
        typed = self.data.get("password") or any(
            "@" in self.data.get(name, "") for name in CONNECTION[3:5]
        )
        if typed and "password" not in self.errors:
            self.add_error("password", "Enter the password again.")
        self.data = data = self.data.copy()  # type: ignore[attr-defined]
        for name in ("address", "substream"):
            if data.get(name, "") != self.initial[name]:
                try:
                    pasted = addresses.parse_url(with_scheme(data.get(name, "")))
                    data[name] = paths.shown(pasted.location, data.get("name", ""))
                    data["username"] = pasted.username or data.get("username", "")
                except forms.ValidationError:
                    data[name] = ""

    def changes(self) -> tuple[log.Settings, log.Settings]:
        """The settings before and after. Of what is secret they say only that it differs."""
        self.instance.set_address(self.source)
        before, after = dict(self.before), dict(self.instance.settings())
        old = self.stored or Address("")
        if old.password != self.source.password:
            after["Password"] = "a new one" if self.source.password else ""
            before |= {"Password": "the old one"} if old.password else {}
        for label, part in (("Address", "location"), ("Substream", "substream")):
            if before.get(label) == after[label] and getattr(old, part) != getattr(
                self.source, part
            ):
                after[label] = "another hidden path"
        return before, after

    @transaction.atomic
    def save(self, commit: bool = True) -> Camera:
        camera, (before, after) = self.instance, self.changes()
        if log.record_change(self.user, camera.site, f"Camera {camera}", before, after):
            camera.save_settings()
        if self.stored and (
            self.stored.location != self.source.location or "rotation" in self.changed_data
        ):
            camera.accept_view()
        Refusal.objects.filter(fingerprint=self.source.fingerprint).delete()
        return camera
