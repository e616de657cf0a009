#!/usr/bin/python3
"""Shows labelled checks as people scan them, to measure what each way of scanning costs.

Writes one folder a scene, each with a labels.csv for `checkread eval`, and a corners.csv that says
where each check lies. Needs Debian's python3-pil and python3-numpy.
"""

import argparse
import csv
import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont

Point = tuple[float, float]
Size = tuple[int, int]

DPI = 200
LETTER = (1700, 2200)
PHOTO = (2048, 1536)
MAX_CHECK_WIDTH = 1600
PHOTOMETRIC_TAG = 262
WHITE_IS_ZERO = 0
STUB_WORDS = "Invoice Date Reference Gross Discount Net Balance Paid Vendor Total".split()


@dataclass
class Scene:
    """An image, the corners of each check in it from its top left on, and how to save it."""

    image: Image.Image
    corners: list[list[Point]]
    suffix: str = ".jpg"
    options: dict[str, Any] = field(default_factory=lambda: {"quality": 90})


def box(size: Size) -> list[Point]:
    return [(0, 0), (size[0], 0), (size[0], size[1]), (0, size[1])]


def placed(size: Size, centre: Point, width: float, degrees: float) -> list[Point]:
    """The corners of a rectangle shaped like `size`, turned clockwise."""
    turn = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    turn *= width / size[0]
    points = [complex(x - size[0] / 2, y - size[1] / 2) * turn for x, y in box(size)]
    return [(centre[0] + p.real, centre[1] + p.imag) for p in points]


def lay(page: Image.Image, check: Image.Image, corners: list[Point]) -> None:
    """Draws the check in perspective, between these corners of the page."""
    left, top = (math.floor(min(axis)) for axis in zip(*corners))
    right, bottom = (math.ceil(max(axis)) for axis in zip(*corners))
    rows = []
    for (x, y), (u, v) in zip([(x - left, y - top) for x, y in corners], box(check.size)):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    homography = np.linalg.solve(np.array(rows), np.ravel(box(check.size))).tolist()
    size = (right - left, bottom - top)
    warped = check.transform(size, Image.Transform.PERSPECTIVE, homography,
                             Image.Resampling.BILINEAR)
    mask = Image.new("L", check.size, 255).transform(size, Image.Transform.PERSPECTIVE, homography)
    page.paste(warped, (left, top), mask)


def clouds(rng: random.Random, cells: Size, low: int, high: int, size: Size) -> Image.Image:
    """Random greys, smooth within each cell."""
    greys = np.random.default_rng(rng.getrandbits(32)).integers(low, high + 1, cells[::-1])
    return Image.fromarray(greys.astype(np.uint8)).resize(size, Image.Resampling.BILINEAR)


def rotated(quarters: int, checks: list[Image.Image], _: random.Random) -> Scene:
    image = checks[0].rotate(-90 * quarters, expand=True)
    corners = box(image.size)
    return Scene(image, [corners[quarters:] + corners[:quarters]], ".tif", {})


def white_is_zero(checks: list[Image.Image], _: random.Random) -> Scene:
    """The same picture, stored with the other polarity and tagged so."""
    options = {"tiffinfo": {PHOTOMETRIC_TAG: WHITE_IS_ZERO}}
    return Scene(checks[0], [box(checks[0].size)], ".tif", options)


def negative(checks: list[Image.Image], _: random.Random) -> Scene:
    """A bitonal image whose polarity tag is wrong."""
    paper = int(np.median(np.asarray(checks[0])))
    image = checks[0].point(lambda grey: 255 * (grey < 0.7 * paper), "1")
    return Scene(image, [box(image.size)], ".tif", {"compression": "group4"})


def skewed(checks: list[Image.Image], rng: random.Random) -> Scene:
    check = checks[0]
    degrees = rng.choice([-1, 1]) * rng.uniform(2, 15)
    reach = placed(check.size, (0, 0), check.width * rng.uniform(1, 1.1), degrees)
    width, height = (math.ceil(2 * max(axis)) for axis in zip(*reach))
    page = Image.new("L", (width, height), rng.choice([0, 128, 255]))
    corners = placed(check.size, (width / 2, height / 2), check.width, degrees)
    lay(page, check, corners)
    return Scene(page, [corners])


def on_desk(checks: list[Image.Image], rng: random.Random) -> Scene:
    """A photograph: a plain, grained or speckled desk, perspective, uneven light and a shadow."""
    grey = rng.randint(40, 215)
    cells, depth = rng.choice([((8, 6), 4), ((6, 200), 25), ((150, 5), 25), ((300, 220), 35)])
    page = clouds(rng, cells, grey - depth, grey + depth, PHOTO)
    width = PHOTO[0] * rng.uniform(0.6, 0.82)
    centre = (PHOTO[0] * rng.uniform(0.47, 0.53), PHOTO[1] * rng.uniform(0.42, 0.58))
    corners = [
        (x + width * rng.uniform(-0.035, 0.035), y + width * rng.uniform(-0.025, 0.025))
        for x, y in placed(checks[0].size, centre, width, rng.uniform(-12, 12))
    ]
    lift = rng.uniform(0, 8)
    ImageDraw.Draw(page).polygon([(x + lift, y + lift) for x, y in corners], (grey * 2) // 3)
    lay(page, checks[0], corners)
    light = clouds(rng, (3, 2), 190, 255, (128, 96))
    shadow = Image.new("L", light.size, 255)
    hand = [(rng.uniform(0, 128), rng.uniform(20, 70)), (rng.uniform(0, 50), 96), (128, 96)]
    ImageDraw.Draw(shadow).polygon(hand, rng.randint(150, 255))
    light = ImageChops.multiply(light, shadow).resize(PHOTO, Image.Resampling.BILINEAR)
    return Scene(ImageChops.multiply(page, light), [corners])


def three_to_a_page(checks: list[Image.Image], rng: random.Random) -> Scene:
    """A flatbed, mostly with a white lid; each check has its own skew."""
    page = Image.new("L", LETTER, rng.choice([255, 255, 240, 20]))
    scene = Scene(page, [])
    for row, check in enumerate(checks):
        width = min(1300, 610 * check.width / check.height)
        centre = (rng.uniform(720, 980), LETTER[1] * (row + 0.5) / 3 + rng.uniform(-10, 10))
        scene.corners.append(placed(check.size, centre, width, rng.uniform(-4, 4)))
        lay(page, check, scene.corners[-1])
    return scene


def draw_stub(page: Image.Image, top: int, height: int, rng: random.Random) -> None:
    """A remittance table, drawn at half size in the one font that Pillow always has."""
    stub = Image.new("L", (page.width // 2, height // 2), 255)
    draw = ImageDraw.Draw(stub)
    font = ImageFont.load_default()
    draw.text((30, 22), "REMITTANCE ADVICE - DETACH BEFORE DEPOSITING", 0, font)
    last = stub.height - 36
    for y in [*range(50, rng.randint(90, last - 16), 18), last]:
        for x in range(36, stub.width - 80, 142):
            figure = f"{rng.uniform(1, 9999):,.2f}"
            draw.text((x, y), rng.choice(STUB_WORDS) if y == 50 else figure, 0, font)
    draw.line((30, 64, stub.width - 30, 64), 0)
    if rng.random() < 0.5:
        draw.rectangle((30, 44, stub.width - 30, last + 16), outline=0)
    page.paste(stub.resize((page.width, height), Image.Resampling.BILINEAR), (0, top))


def with_stubs(checks: list[Image.Image], rng: random.Random) -> Scene:
    """A letter page in three parts, of which any one is the check."""
    page = Image.new("L", LETTER, 255)
    check = checks[0]
    width = min(LETTER[0], 760 * check.width / check.height)
    height = round(width * check.height / check.width)
    stub_height = (LETTER[1] - height) // 2
    place = rng.randrange(3)
    for part in {0, 1, 2} - {place}:
        top = part * stub_height + (height - stub_height if part > place else 0)
        draw_stub(page, top, stub_height, rng)
    corners = placed(check.size, (LETTER[0] / 2, place * stub_height + height / 2), width, 0)
    lay(page, check, corners)
    return Scene(page, [corners])


def in_pdf(checks: list[Image.Image], rng: random.Random) -> Scene:
    """Somewhere on a white letter page."""
    page = Image.new("L", LETTER, 255)
    centre = (LETTER[0] / 2, rng.uniform(500, 1700))
    corners = placed(checks[0].size, centre, rng.uniform(1200, 1550), 0)
    lay(page, checks[0], corners)
    return Scene(page, [corners], ".pdf", {"resolution": DPI, "quality": 90})


# For each scene: how it is made, and from how many checks.
SCENES: dict[str, tuple[Callable[[list[Image.Image], random.Random], Scene], int]] = {
    "rotated-90": (partial(rotated, 1), 1),
    "rotated-180": (partial(rotated, 2), 1),
    "rotated-270": (partial(rotated, 3), 1),
    "white-is-zero": (white_is_zero, 1),
    "negative": (negative, 1),
    "skewed": (skewed, 1),
    "desk": (on_desk, 1),
    "three": (three_to_a_page, 3),
    "stub": (with_stubs, 1),
    "pdf": (in_pdf, 1),
}


def load(folder: Path, row: dict[str, str]) -> Image.Image:
    with Image.open(folder / row["file"]) as image:
        image.seek(int(row.get("item") or 1) - 1)
        check = image.convert("L")
    check.info.clear()  # or a scene would be saved with this file's compression
    check.thumbnail((MAX_CHECK_WIDTH, MAX_CHECK_WIDTH), Image.Resampling.HAMMING)
    return check


def write_csv(path: Path, rows: list[dict[str, str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_scene(folder: Path, rows: list[dict[str, str]], checks: list[Image.Image],
                seed: int) -> None:
    make, count = SCENES[folder.name]
    folder.mkdir(parents=True, exist_ok=True)
    labels = []
    geometry = []
    for first in range(0, len(rows), count):
        scene = make(checks[first:first + count], random.Random(f"{seed} {folder.name} {first}"))
        name = f"{first + 1:04}-{Path(rows[first]['file']).stem}{scene.suffix}"
        scene.image.save(folder / name, **scene.options)
        for index, corners in enumerate(scene.corners):
            key = {"file": name, "item": str(index + 1)}
            labels.append(rows[first + index] | key)
            geometry.append(key | {"corners": " ".join(f"{x:.1f} {y:.1f}" for x, y in corners)})
    write_csv(folder / "labels.csv", labels)
    write_csv(folder / "corners.csv", geometry)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="a labels.csv of plain checks")
    parser.add_argument("output", type=Path, help="the folder to write")
    parser.add_argument("--scene", action="append", choices=SCENES, help="default: all")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with arguments.labels.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    checks = [load(arguments.labels.parent, row) for row in rows]
    for name in arguments.scene or SCENES:
        write_scene(arguments.output / name, rows, checks, arguments.seed)


if __name__ == "__main__":
    main()
