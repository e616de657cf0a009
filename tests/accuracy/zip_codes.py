#!/usr/bin/python3
"""Writes five-digit strings from MNIST, each by one writer, with digits that touch."""

import argparse
import gzip
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Ink = NDArray[np.uint8]

SIDE = 28
MARGIN = 6
INKED = 128
TOUCHING_SHARE = 0.5  # of neighbours


def join(digits: list[Ink], draw: random.Random) -> Ink:
    """Slides each digit in from the right until its ink meets the last, then maybe backs off."""
    line = np.zeros((SIDE, (len(digits) + 1) * (SIDE + MARGIN)), np.uint8)
    left = 0
    for number, digit in enumerate(digits):
        if number:
            stop = left + 1
            left += SIDE
            while left > stop and not (np.minimum(line[:, left:left + SIDE], digit) > INKED).any():
                left -= 1
            left += 0 if draw.random() < TOUCHING_SHARE else draw.randint(3, MARGIN)
        line[:, left:left + SIDE] = np.maximum(line[:, left:left + SIDE], digit)
    return line[:, :left + SIDE]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", help="such as mnist/t10k, which also has a -writers.tsv")
    parser.add_argument("count", type=int)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    pixels = gzip.decompress(Path(f"{arguments.set}-images-idx3-ubyte.gz").read_bytes())
    images = np.frombuffer(pixels, np.uint8, offset=16).reshape(-1, SIDE, SIDE)
    labels = gzip.decompress(Path(f"{arguments.set}-labels-idx1-ubyte.gz").read_bytes())[8:]
    by_writer = defaultdict(list)
    table = Path(f"{arguments.set}-writers.tsv").read_text().splitlines()
    for index, row in enumerate(table[1:]):
        by_writer[row.split("\t")[-1]].append(index)
    writers = [indices for indices in by_writer.values() if len(indices) >= 5]
    draw = random.Random(1)
    arguments.output.mkdir(parents=True, exist_ok=True)
    rows = ["file,digits\n"]
    for number in range(arguments.count):
        chosen = draw.sample(draw.choice(writers), 5)
        ink = join([images[index] for index in chosen], draw)
        Image.fromarray(np.invert(ink)).save(arguments.output / f"{number}.png")
        rows.append(f"{number}.png,{''.join(str(labels[index]) for index in chosen)}\n")
    (arguments.output / "labels.csv").write_text("".join(rows))


if __name__ == "__main__":
    main()
