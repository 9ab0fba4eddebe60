import re
from dataclasses import replace
from typing import Any

from django import forms

from dashboard.cameras.addresses import MAX_LENGTH, Address, parse_url
from dashboard.cameras.models import Camera, Worker


class CameraForm(forms.ModelForm):  # type: ignore[type-arg]
    address = forms.CharField(
        max_length=MAX_LENGTH,
        help_text="RTSP, RTSPS, or HTTP(S) with MJPEG or HLS.",
        widget=forms.TextInput(
            {"placeholder": "rtsp://192.168.1.20:554/stream1", "autocomplete": "off"}
        ),
    )
    username = forms.CharField(
        label="User name",
        required=False,
        max_length=200,
        widget=forms.TextInput({"autocomplete": "off"}),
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
        choices=lambda: Worker.objects.gear_labels().items(),
        widget=forms.CheckboxSelectMultiple,
        help_text="Falls are always watched. Low-confidence checks raise no alarm: they go to review.",
    )

    field_order = [
        "name",
        "address",
        "username",
        "password",
        "required_gear",
        "down_after_s",
        "enabled",
    ]

    class Meta:
        model = Camera
        fields = ["name", "required_gear", "down_after_s", "enabled"]
        labels = {"enabled": "Watch this camera", "down_after_s": "Seconds on the floor"}
        help_texts = {
            "down_after_s": "After this long a fall escalates, and someone found lying is reported."
        }

    def __init__(self, data: Any, instance: Camera) -> None:
        self.stored = instance.source
        initial = {"address": self.stored.shown, "username": self.stored.username}
        super().__init__(data, instance=instance, initial=initial)
        if instance.encrypted_password:
            self.fields["password"].help_text = "Leave empty to keep the saved password."
        if instance.pk and self.stored.is_file:
            self.fields["address"].disabled = True
            self.fields["address"].help_text = "A file, set on the command line."
            del self.fields["username"], self.fields["password"]

    def clean_address(self) -> Address:
        text = self.cleaned_data["address"]
        if text == self.stored.shown:
            return Address(self.stored.location)
        if "…" in text:
            raise forms.ValidationError(
                "Enter the whole address: … stands for a part that is not shown."
            )
        # Should the form come back with an error, it must not show a pasted password.
        self.data = data = self.data.copy()  # type: ignore[attr-defined]
        data["address"] = re.sub(r"(?s)^(\w+://)?.*@", r"\1", text)
        address = parse_url(text)
        data["username"] = address.username or data.get("username", "")
        return address

    def clean(self) -> None:
        super().clean()
        if not (address := self.cleaned_data.get("address")):
            return
        username = address.username or self.cleaned_data.get("username", "")
        password = address.password or self.cleaned_data.get("password", "")
        if not password and username and self.stored.password:
            if address.host != self.stored.host:  # or editing could send the password anywhere
                self.add_error("password", "Enter the password again for the new address.")
            password = self.stored.password
        elif self.errors and password:
            self.add_error("password", "Enter the password again.")
        self.instance.set_address(replace(address, username=username, password=password))
