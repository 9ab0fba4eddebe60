from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from dashboard.accounts.models import Role, Visitor
from dashboard.accounts.names import is_taken
from dashboard.audit import log
from dashboard.cameras import addresses, paths
from dashboard.cameras.addresses import MAX_LENGTH, Address
from dashboard.cameras.connection import Connection, with_scheme
from dashboard.cameras.models import Camera, Refusal, Worker
from dashboard.sites.models import Site

CONNECTION = ("site", "make", "channel", "address", "substream", "username", "password", "rotation")


def text_input(**attributes: str) -> forms.TextInput:
    return forms.TextInput({"autocomplete": "off", "spellcheck": "false"} | attributes)


class CameraForm(forms.ModelForm):  # type: ignore[type-arg]
    make = forms.ChoiceField(
        label=_("Make"),
        required=False,
        choices=[("", _("Other")), *((m, _(m)) for m in paths.MAKES)],
    )
    channel = forms.IntegerField(
        label=_("Channel"), required=False, min_value=1, max_value=paths.MOST_CHANNELS, initial=1
    )
    address = forms.CharField(
        label=_("Address"),
        max_length=MAX_LENGTH,
        help_text=_("RTSP, RTSPS, or HTTP(S) with MJPEG or HLS. With a make, the host is enough."),
        widget=text_input(placeholder="rtsp://192.168.1.20:554/stream1"),
    )
    substream = forms.CharField(
        label=_("Substream"),
        required=False,
        max_length=MAX_LENGTH,
        help_text=_(
            "A smaller stream's path, to be analysed instead. It spares the processor, "
            "but distant people become too small to judge."
        ),
        widget=text_input(),
    )
    username = forms.CharField(
        label=_("User name"), required=False, max_length=200, widget=text_input()
    )
    password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        max_length=200,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("Stored encrypted and never shown again."),
    )
    required_gear = forms.MultipleChoiceField(
        label=_("Required gear"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_(
            "In the whole picture; zones can add more. Falls are always watched. "
            "Low-confidence checks raise no alarm: they go to review."
        ),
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
            "site": _("Site"),
            "name": _("Name"),
            "purpose": _("Purpose"),
            "rotation": _("Rotation"),
            "enabled": _("Watch this camera"),
            "down_after_s": _("Seconds on the floor"),
            "pans": _("It pans or tours by itself"),
        }
        help_texts = {
            "purpose": _("Why it is there, for the site's privacy page."),
            "down_after_s": _(
                "After this long a fall escalates, and someone found lying is reported."
            ),
            "pans": _("Then it is never reported as moved."),
        }

    def __init__(self, data: Any, instance: Camera, user: Visitor) -> None:
        self.user, self.stored = user, instance.source
        self.before = instance.settings() if instance.pk else {}
        initial = {name: getattr(instance, name) for name in ("address", "substream", "username")}
        if self.stored and (preset := paths.preset_of(self.stored.path)):
            initial["make"], initial["channel"] = preset
        super().__init__(data, instance=instance, initial=initial)
        fields: dict[str, Any] = self.fields
        fields["site"].queryset = Site.objects.visible_to(user, Role.ADMIN)
        fields["site"].empty_label = None
        # Its incidents and the shifts of its zones could not move with it.
        fields["site"].disabled = bool(instance.pk)
        fields["required_gear"].choices = Worker.objects.gear_labels().items()
        if self.stored and self.stored.password:
            fields["password"].help_text = _("Leave empty to keep the saved password.")

    def clean(self) -> None:
        super().clean()
        if not (site := self.cleaned_data.get("site")):
            return
        if is_taken(self.cleaned_data.get("name"), site.cameras.order_by(), self.instance.pk):
            self.add_error("name", _("A camera with this name already exists on this site."))
        if self.cleaned_data.get("address"):
            self.source = Connection(self.cleaned_data, self.instance).address(site.networks)

    def forget_secrets(self) -> None:
        """Before the form goes back to the browser, which must not get a typed password with it."""
        if not self.is_bound:
            return
        typed = self.data.get("password") or any(
            "@" in self.data.get(name, "") for name in ("address", "substream")
        )
        if typed and "password" not in self.errors:
            self.add_error("password", _("Enter the password again."))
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


@transaction.atomic
def remove_camera(user: object, camera: Camera) -> None:
    log.record_change(user, camera.site, f"Camera {camera}", camera.settings(), {})
    camera.delete()
