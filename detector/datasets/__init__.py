"""Labelled images in the formats that labelling tools write. docs/training.md describes them."""

import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from detector import packs
from detector.datasets import coco, names, voc, yolo
from detector.datasets.archives import unpack
from detector.datasets.entries import Listing, Tree, files_in
from detector.datasets.loading import loaded
from detector.errors import Unreadable
from detector.packs import Labelled

FORMATS = "a YOLO data.yaml, a Pascal VOC folder, COCO JSON or a pack"
HELD_OUT_EVERY = 10


@dataclass(frozen=True)
class Images:
    """They are read anew each time that they are gone through."""

    items: Sequence[Any]
    read: Callable[[Sequence[Any], int | None], Iterator[Labelled]]
    longest: int | None = None  # larger pictures may be scaled down to this

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Labelled]:
        return self.read(self.items, self.longest)

    def split(self) -> tuple[Self, Self]:
        """Into most of them, and every tenth."""
        held_out = range(len(self) % HELD_OUT_EVERY // 2, len(self), HELD_OUT_EVERY)
        rest = [item for number, item in enumerate(self.items) if number not in held_out]
        return replace(self, items=rest), replace(self, items=[self.items[n] for n in held_out])


@dataclass(frozen=True)
class DataSet:
    format: str
    train: Images
    val: Images  # there may be none
    classes: dict[str, tuple[str | None, int]]  # by its own name: ours, and how many boxes it has

    @property
    def to_score(self) -> Images:
        return self.val or self.train


def listing_in(tree: Tree, path: Path) -> Listing:
    def found(*suffixes: str) -> list[Path]:
        if path.is_dir():
            return files_in(path, suffixes)
        return [path] if path.suffix.lower() in suffixes else []

    configs = found(".yaml", ".yml")
    if len(configs := [c for c in configs if c.stem == "data"] or configs) > 1:
        raise Unreadable(f"it holds {' and '.join(map(tree.name, configs[:2]))}; give one of them")
    if configs:
        return yolo.read(tree, configs[0])
    for reader, suffix in ((voc.read, ".xml"), (coco.read, ".json")):
        listing = reader(tree, files) if (files := found(suffix)) else None
        if listing and (listing.train or listing.val or tree.faults):
            return listing
    raise Unreadable(f"it is not {FORMATS}")


def data_in(tree: Tree, path: Path, told: Mapping[str, str]) -> DataSet:
    listing = listing_in(tree, path)
    tree.refuse_faults()
    counts = Counter(mark.name for entry in listing.train + listing.val for mark in entry.marks)
    if not counts:
        raise Unreadable("none of its images has a label")
    mapping = names.mapping_of(sorted(counts), told)

    def read(entries: Sequence[Any], longest: int | None) -> Iterator[Labelled]:
        return loaded(tree, entries, mapping, longest)

    train, val = (listing.train, listing.val) if listing.train else (listing.val, [])
    classes = {name: (label, counts[name]) for name, label in mapping.items()}
    return DataSet(listing.format, Images(train, read), Images(val, read), classes)


def pack_in(path: Path) -> DataSet:
    def read(lines: Sequence[Any], longest: int | None) -> Iterator[Labelled]:
        return packs.read_pack(path, frozenset(lines))

    return DataSet("pack", Images(packs.line_numbers(path), read), Images([], read), {})


@contextmanager
def open_data(
    path: Path, told: Mapping[str, str], scratch: Path | None = None
) -> Iterator[DataSet]:
    """`told` says what some of its class names mean. An archive is unpacked in the folder `scratch`."""
    path.stat()
    path = path.resolve()
    if path.is_dir() or path.suffix.lower() in (".yaml", ".yml", ".json"):
        folder = path if path.is_dir() else path.parent
        is_beside_images = path.suffix.lower() == ".json" and folder.name.lower() == "annotations"
        yield data_in(Tree(folder.parent if is_beside_images else folder), path, told)
    elif not (path.stat().st_size and zipfile.is_zipfile(path)):
        raise Unreadable(f"it is not {FORMATS}")
    elif packs.is_pack(path):
        yield pack_in(path)
    else:
        with TemporaryDirectory(dir=scratch, prefix=".data-") as name:
            unpack(path, folder := Path(name).resolve())
            yield data_in(Tree(folder, is_closed=True), folder, told)
