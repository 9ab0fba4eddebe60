"""Puts a camera's address together from what was typed and from what is stored but not shown."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dashboard.cameras import addresses, paths
from dashboard.cameras.addresses import Address
from dashboard.cameras.models import Camera
from detector.sources import Networks

OF_THE_MAKE = "yes"  # as a substream


def with_scheme(text: str) -> str:
    return text if "://" in text else f"rtsp://{text}"


def check_complete(text: str) -> None:
    if paths.HIDDEN in text:
        raise ValidationError(
            _("Enter it in full: %(mark)s stands for a part that is not shown."),
            params={"mark": paths.HIDDEN},
        )


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise ValidationError({field: error}) from None


class Connection:
    def __init__(self, typed: Mapping[str, Any], camera: Camera) -> None:
        self.typed, self.camera, self.stored = typed, camera, camera.source
        make = typed.get("make")
        self.presets = paths.paths_of(make, typed.get("channel") or 1) if make else []

    def address(self, networks: Networks) -> Address:
        with blaming("address"):
            main = self.main_stream(self.typed["address"], networks)
        with blaming("substream"):
            substream = self.substream(main, self.typed.get("substream", ""))
        with blaming("password"):
            address = replace(
                self.login(main, substream), location=main.location, substream=substream.location
            )
            addresses.check_credentials(address)
        return address

    def main_stream(self, text: str, networks: Networks) -> Address:
        if self.stored and text == self.camera.address:
            return Address(self.stored.location)
        check_complete(text)
        if file := addresses.in_video_folder(text):
            return file
        main = addresses.parse_url(with_scheme(text) if self.presets else text)
        addresses.check_host(main, networks)
        if self.presets and main.path in ("", "/"):
            if not main.location.startswith("rtsp"):
                raise ValidationError(
                    _("A make's paths are for RTSP. Enter the host alone, or a whole address.")
                )
            return replace(main, location=main.origin + self.presets[0])
        return main

    def substream(self, main: Address, text: str) -> Address:
        if not text:
            return Address("")
        if self.stored and text == self.camera.substream:
            return Address(self.substream_after_edit(self.stored, main))
        check_complete(text)
        if text.lower() == OF_THE_MAKE and self.presets:
            text = self.presets[1]
        if main.is_file or not ("://" in text or text.startswith("/")):
            raise ValidationError(_("Enter a path on the same camera, such as /stream2."))
        substream = addresses.parse_url(
            text if "://" in text else main.origin + text.replace("@", "%40")
        )
        if substream.origin.lower() != main.origin.lower():
            raise ValidationError(
                _("It must have the same protocol, host and port as the address.")
            )
        return substream

    def substream_after_edit(self, old: Address, main: Address) -> str:
        """It is the stream that is analysed, so it must not stay behind on another channel or host."""
        if main.location == old.location:
            return old.substream
        was, now = paths.preset_of(old.path), paths.preset_of(main.path)
        if was and now and old.substream == old.origin + paths.paths_of(*was)[1]:
            return main.origin + paths.paths_of(*now)[1]
        raise ValidationError(_("The address has changed. Enter the substream's path again."))

    def login(self, main: Address, substream: Address) -> Address:
        """One that was pasted with an address replaces the fields."""
        if pasted := next((address for address in (main, substream) if address.password), None):
            return pasted
        username, password = (
            main.username or self.typed.get("username", ""),
            self.typed.get("password", ""),
        )
        if username and not password and self.camera.pk:
            if not self.stored or (self.stored.password and main.host != self.stored.host):
                # Or editing could send the stored one anywhere.
                raise ValidationError(_("Enter the password again for this address."))
            password = self.stored.password
        return Address("", username, password)
