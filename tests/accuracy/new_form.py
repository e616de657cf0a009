#!/usr/bin/python3
"""Rebuilds generated American checks as a form that the default model has never met.

The figures move to a "NET PAY" box at the top, and another check's figures take their usual place,
marked "GROSS". Writes train/ and test/, whose labels are the amounts alone.
"""

import argparse
import csv
import json
import subprocess
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

NET_PAY_CORNER = (0.42, 0.1)  # in widths and heights of the check


def figures_box(record: dict[str, Any]) -> tuple[int, int, int, int]:
    x, y, width, height = record["courtesy"]["box"]
    return x - height // 4, y, x + width + height // 4, y + height


def put(check: Image.Image, figures: Image.Image, corner: tuple[int, int], caption: str) -> None:
    x, y = corner
    size = check.height // 24
    draw = ImageDraw.Draw(check)
    draw.rectangle((x - size, y - 3 * size // 2, x + figures.width + size,
                    y + figures.height + size // 3), fill=255, outline=0)
    draw.text((x, y - 4 * size // 3), caption, fill=0,
              font=ImageFont.truetype("DejaVuSans.ttf", size))
    check.paste(figures, corner)


def rebuild(record: dict[str, Any], other: dict[str, Any]) -> Image.Image:
    check = Image.open(record["source"]).convert("L")
    left, top, right, bottom = box = figures_box(record)
    net = check.crop(box)
    gross = Image.open(other["source"]).convert("L").crop(figures_box(other))
    put(check, gross.resize((right - left, bottom - top)), (left, top), "GROSS")
    put(check, net, (int(NET_PAY_CORNER[0] * check.width), int(NET_PAY_CORNER[1] * check.height)),
        "NET PAY")
    return check


def write_part(folder: Path, records: list[dict[str, Any]]) -> None:
    folder.mkdir(parents=True)
    # In order of length, so that a neighbour's figures fit the box.
    records = sorted(records, key=lambda record: len(record["courtesy"]["text"]))
    with (folder / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["file", "amount"])
        for number, record in enumerate(records[1:]):
            rebuild(record, records[number]).save(folder / f"{number}.png", compress_level=1)
            writer.writerow([f"{number}.png", record["label"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkread", type=Path, help="finds the figures")
    parser.add_argument("checks", type=Path, help="a folder from `checkread synth`")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    with (arguments.checks / "labels.csv").open(newline="", encoding="utf-8") as file:
        amounts = {row["file"]: row["amount"] for row in csv.DictReader(file)}
    read = subprocess.run([arguments.checkread, "--format", "json", arguments.checks],
                          capture_output=True, check=True)
    records = [record | {"label": amounts[Path(record["source"]).name]}
               for record in map(json.loads, read.stdout.splitlines())]
    usable = [record for record in records if record["locale"] == "us"
              and record["decision"] == "accept" and record["amount"]["value"] == record["label"]]
    write_part(arguments.output / "test", usable[:len(usable) // 3])
    write_part(arguments.output / "train", usable[len(usable) // 3:])


if __name__ == "__main__":
    main()
