"""Cameras as the rows of a sheet. Each imported row goes through the camera form."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.forms import model_to_dict
from django.utils.translation import gettext as _

from dashboard.accounts.models import Role, Visitor
from dashboard.accounts.names import folded
from dashboard.audit.log import yes_no
from dashboard.cameras import paths
from dashboard.cameras.connection import OF_THE_MAKE
from dashboard.cameras.forms import CameraForm
from dashboard.cameras.models import Camera
from dashboard.cameras.sheets import Sheet, keyword, unescaped
from dashboard.sites.models import Site
from detector.vocabulary import Item

COLUMNS = (
    "site", "name", "purpose", "make", "channel", "address", "substream", "username", "password",
    "rotation", "required_gear", "down_after_s", "pans", "enabled",
)  # fmt: skip
NAMES = {name: name for name in COLUMNS} | {
    "camera": "name", "camera_name": "name", "url": "address", "host": "address", "ip": "address",
    "ip_address": "address", "user": "username", "user_name": "username", "gear": "required_gear",
    "seconds_on_the_floor": "down_after_s", "vendor": "make", "brand": "make", "sub_stream": "substream",
}  # fmt: skip
NEEDED = ("name", "address")
# Excel writes TRUE and FALSE in its own language.
YES = {"yes", "y", "true", "1", "x", "on", "wahr", "ja", "vrai", "oui", "verdadero", "是"}
NO = {"no", "n", "false", "0", "off", "falsch", "nein", "faux", "non", "falso", "否"}
WHOLE_NUMBER = re.compile(r"(?i)\d{1,6}([.,]0{1,2})?|\d([.,]\d+)?E\+0?\d")
ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+")
GEAR = re.compile("|".join(item.replace("_", "_?") for item in Item))


def exported(cameras: Iterable[Camera]) -> Iterator[list[object]]:
    """With no password, and only as much of each path as may be shown."""
    yield [*COLUMNS]
    for camera in cameras:
        cells = {
            "required_gear": " ".join(camera.required) or "none",
            "pans": yes_no(camera.pans),
            "enabled": yes_no(camera.enabled),
        }
        yield [cells.get(name, getattr(camera, name, "")) for name in COLUMNS]


def plain(text: str) -> str:
    return " ".join(text.split())


def value_of(column: str, cell: str) -> Any:
    """What the form would be sent. No error quotes the cell, which may be a misplaced password."""
    word = keyword(cell)
    match column:
        case "pans" | "enabled":
            if word not in YES | NO:
                raise ValidationError(_("Write yes or no."))
            return word in YES
        case "substream" if word in YES | NO and not cell.startswith("/"):
            return OF_THE_MAKE if word in YES else ""
        case "required_gear":
            if set(keyword(GEAR.sub(" ", word)).split("_")) - {"", "none", "and"}:
                raise ValidationError(
                    _("Write none, or any of %(names)s."), params={"names": ", ".join(Item)}
                )
            return [item for item in Item if item.replace("_", "") in word.replace("_", "")]
        case "make":
            makes = {keyword(make): make for make in paths.MAKES} | {"other": ""}
            if word not in makes:
                raise ValidationError(
                    _("Write one of %(names)s, or leave it empty."),
                    params={"names": ", ".join(paths.MAKES)},
                )
            return makes[word]
        case "channel" | "rotation" | "down_after_s":
            if not WHOLE_NUMBER.fullmatch(cell):
                raise ValidationError(_("Write a whole number, with no unit or separator."))
            return round(float(cell.replace(",", ".")))
        case "password" if ROUNDED_NUMBER.fullmatch(cell):
            raise ValidationError(_("Excel has rounded it as a number. Format the column as text."))
    return cell


@dataclass
class Row:
    line: int
    form: CameraForm | None = None
    errors: list[str] = field(default_factory=list)

    @property
    def changed(self) -> list[str]:
        before, after = self.form.changes() if self.form else ({}, {})
        return [_(name) for name in after if before and before.get(name) != after[name]]


class Import:
    """A row with the site and name of a camera changes that camera. An empty cell changes nothing."""

    def __init__(self, sheet: Sheet, user: Visitor) -> None:
        self.columns, self.user = sheet.columns, user
        if twice := [
            name for name, n in Counter(sheet.columns).items() if n > 1 and name in COLUMNS
        ]:
            raise ValidationError(
                _("The column %(name)s is there twice."), params={"name": twice[0]}
            )
        self.ignored = [name for name in sheet.columns if name and name not in COLUMNS]
        sites = Site.objects.visible_to(user, Role.ADMIN)
        self.sites = {folded(site.name): site for site in sites}
        cameras = Camera.objects.visible_to(user, Role.ADMIN).select_related("site")
        self.cameras = {(c.site_id, folded(c.name)): c for c in cameras}
        self.lines: dict[tuple[int, str], int] = {}
        self.rows = [self.row(line, cells) for line, cells in sheet.rows.items()]

    @property
    def faulty(self) -> int:
        return sum(bool(row.errors) for row in self.rows)

    def site_named(self, name: str) -> Site:
        if site := self.sites.get(folded(name)):
            return site
        if name or len(self.sites) != 1:
            names = ", ".join(map(str, self.sites.values()))
            raise ValidationError(_("Write one of %(names)s."), params={"names": names})
        return next(iter(self.sites.values()))

    def row(self, line: int, cells: list[str]) -> Row:
        if "".join(cells[len(self.columns) :]).strip():
            return Row(
                line,
                errors=[_("It has more cells than the heading. Quote a cell that holds a comma.")],
            )
        if any(
            "\n" in cell and self.columns[at] != "purpose"
            for at, cell in enumerate(map(str.strip, cells))
        ):
            return Row(line, errors=[_("A cell goes on over several lines. Is a quote left open?")])
        row, values = Row(line), dict[str, Any]()
        for column, cell in {"site": "", **dict(zip(self.columns, cells, strict=False))}.items():
            cell = cell.strip() if column == "password" else unescaped(plain(cell))
            try:
                if column == "site":
                    values[column] = self.site_named(cell).pk
                elif cell and column in COLUMNS:
                    values[column] = value_of(column, cell)
            except ValidationError as error:
                row.errors.append(f"{column}: {error.messages[0]}")
        if row.errors:
            return row
        key = values["site"], folded(values.get("name", ""))
        if key[1] and (first := self.lines.setdefault(key, line)) != line:
            clash = _("Line %(number)d has the same one.") % {"number": first}
            return Row(line, errors=[f"name: {clash}"])
        camera = self.cameras.get(key) or Camera()
        form = CameraForm(model_to_dict(camera, COLUMNS) | values, camera, self.user)
        if form.is_valid():
            return Row(line, form)
        return Row(
            line, errors=[f"{name}: {messages[0]}" for name, messages in form.errors.items()]
        )

    def save(self) -> None:
        for row in self.rows:
            if row.form and (row.changed or not row.form.instance.pk):
                row.form.save()
