import json
import re
import zipfile
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from dashboard.incidents import disk
from dashboard.sites.models import NAME_LENGTH
from dashboard.weights.models import WeightSet
from dashboard.weights.types import MOST_WEIGHTS_BYTES
from detector.vocabulary import CLASSES, IGNORE, meaning_in

MOST_SETS = 10
LARGEST_HEADER = 2**20


def with_room(file: Any, copies: int = 1) -> Any:
    if not disk.has_room(copies * file.size):
        raise forms.ValidationError(_("The disk has no room for this file."))
    return file


def is_safetensors(file: Any) -> bool:
    """By its header alone. A worker checks the rest."""
    length = int.from_bytes(file.read(8), "little")
    try:
        return length < LARGEST_HEADER and isinstance(json.loads(file.read(length)), dict)
    except ValueError, RecursionError:
        return False


class WeightsForm(forms.Form):
    file = forms.FileField(
        label=_("Weights"),
        help_text=_("The detector or the pose network that training wrote, as a safetensors file."),
        widget=forms.FileInput({"accept": ".safetensors"}),
    )
    name = forms.CharField(label=_("Name"), max_length=NAME_LENGTH, required=False)

    def clean_file(self) -> Any:
        if (file := self.cleaned_data["file"]).size > MOST_WEIGHTS_BYTES:
            raise forms.ValidationError(_("The file is larger than 64 MB."))
        if not is_safetensors(file):
            raise forms.ValidationError(
                _(
                    "This is not a safetensors file. Other formats can run code, so they are not taken."
                )
            )
        if WeightSet.objects.exclude(folder="").count() >= MOST_SETS:
            raise forms.ValidationError(_("Ten are stored already. Remove one first."))
        return with_room(file, copies=4)


class ImagesForm(forms.Form):
    images = forms.FileField(
        label=_("Labelled images"),
        help_text=_(
            "A zip of a YOLO, Pascal VOC or COCO data set, or a pack: up to 1 GB and 1,000 images "
            "that were not trained on."
        ),
        widget=forms.FileInput({"accept": ".zip"}),
    )
    told = forms.CharField(
        label=_("Class names"),
        required=False,
        max_length=2000,
        help_text=_("Only where they are unclear, such as head=no_helmet, cone=ignore."),
    )

    def clean_images(self) -> Any:
        if not zipfile.is_zipfile(file := self.cleaned_data["images"]):
            raise forms.ValidationError(_("This is not a zip file."))
        return with_room(file)

    def clean_told(self) -> dict[str, str]:
        told = {}
        for pair in filter(str.strip, re.split("[,;\uff0c\uff1b]", self.cleaned_data["told"])):
            if not (meaning := meaning_in(pair)):
                text = _("Write NAME=CLASS, with one of: %(classes)s")
                raise forms.ValidationError(text, params={"classes": ", ".join((*CLASSES, IGNORE))})
            told[meaning[0]] = meaning[1]
        return told
