#!/usr/bin/python3
"""Times each feature through each interface, and the peers in the same run, as Markdown tables."""

import argparse
import filecmp
import json
import os
import random
import shutil
import string
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

Word = str | int | Path

SEED = 9001  # of inputs that nothing was tuned on
DISTINCT = 500  # checks, which larger batches repeat
PHOTO = (4000, 3000)
ONE_THREAD = os.environ | {"OMP_THREAD_LIMIT": "1", "OMP_NUM_THREADS": "1"}


@dataclass(order=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float


@dataclass
class Bench:
    build: Path
    work: Path

    def time(self, *command: Word, runs: int = 1, output: str = "out") -> Cost:
        return min(self.time_once(command, self.work / output) for _ in range(runs))

    def time_once(self, command: Iterable[Word], output: Path) -> Cost:
        # GNU time starts the command, since a child's peak memory includes its parent's.
        peak = self.work / "peak"
        words = ["time", "-f", "%M", "-o", str(peak), *map(str, command)]
        with output.open("wb") as out, (self.work / "errors").open("wb") as errors:
            start = time.perf_counter()
            child = subprocess.Popen(words, stdout=out, stderr=errors, env=ONE_THREAD)
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"{' '.join(words[5:12])} failed:\n{(self.work / 'errors').read_text()}")
        return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start,
                    int(peak.read_text()) / 1024)

    def checkread(self, *words: Word, runs: int = 1, output: str = "out") -> Cost:
        return self.time(self.build / "checkread", *words, runs=runs, output=output)

    def figure(self, name: str, *command: Word) -> float:
        self.time(*command)
        return float(json.loads((self.work / "out").read_text())[name])


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def count_lines(path: Path) -> int:
    return len(path.read_bytes().splitlines())


def against_peers(bench: Bench, data: Path, peers: Path, torch_python: str) -> None:
    heading("work", "checkread", "peer", "times faster")
    for name, unit in ("checks-bitonal", "check"), ("checks-in", "check"), ("orand/test", "field"):
        options = ["--field", "digits"] if unit == "field" else []
        folder = data / "eval" / name
        cost = bench.checkread("-j", 1, "--format", "json", *options, folder, runs=3)
        ours = 1000 * cost.cpu / count_lines(bench.work / "out")
        theirs = bench.figure("cpu_ms_each", sys.executable, peers / "peers.py", "tesseract",
                              folder / "labels.csv")
        row(f"{name}, a {unit}", f"{ours:.1f} ms, {cost.megabytes:.0f} MB",
            f"Tesseract {theirs:.1f} ms", f"{theirs / ours:.1f}")
    files = sorted((data / "eval/checks-bitonal").glob("*.tif"))[::10]
    ours = sum(bench.checkread(file, runs=3).cpu for file in files) * 1000 / len(files)
    theirs = sum(bench.time("tesseract", file, "-").cpu for file in files) * 1000 / len(files)
    row("one bitonal check, start to exit", f"{ours:.1f} ms", f"Tesseract {theirs:.0f} ms",
        f"{theirs / ours:.1f}")
    ours = bench.figure("samples_per_cpu_s", bench.build / "tests/benchmarks/lenet.run")
    if subprocess.run([torch_python, "-c", "import torch"], capture_output=True).returncode:
        row("LeNet-5 training", f"{ours:,.0f} a second", f"no PyTorch in {torch_python}", "")
    else:
        theirs = bench.figure("samples_per_cpu_s", torch_python, peers / "torch_lenet.py")
        row("LeNet-5 training", f"{ours:,.0f} a second", f"PyTorch {theirs:,.0f}",
            f"{ours / theirs:.1f}")


def write_lines(path: Path, lines: Iterable[object]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def cycled(files: list[Path], count: int) -> list[Path]:
    return [files[i % len(files)] for i in range(count)]


def write_cash_letter(path: Path, images: list[Path]) -> Path:
    records = [b"01".ljust(80)]
    for number, file in enumerate(images):
        image = file.read_bytes()
        records += [b"25%16s123456780%20s%010d%015d" % (b"", b"12345/", 100, number),
                    b"50".ljust(31) + b"0",
                    b"52".ljust(101) + b"000000000%07d" % len(image) + image]
    records.append(b"99")
    padded = (record.ljust(80) for record in records)
    path.write_bytes(b"".join(len(record).to_bytes(4, "big") + record for record in padded))
    return path


def write_photo(path: Path, check: Path) -> Path:
    desk = Image.effect_noise(PHOTO, 6).point(lambda grey: grey - 60)
    with Image.open(check) as image:
        width = PHOTO[0] * 4 // 5
        paper = image.convert("L").resize((width, width * image.height // image.width))
    desk.paste(paper, (PHOTO[0] // 10, PHOTO[1] // 4))
    desk.convert("RGB").save(path, quality=90)
    return path


def write_payees(path: Path, count: int) -> Path:
    draw = random.Random(SEED)
    return write_lines(path, (" ".join("".join(draw.choices(string.ascii_lowercase, k=length))
                                       for length in (5, 8)) for _ in range(count)))


def show(what: str, count: int, cost: Cost) -> None:
    row(what, f"{count:,}", f"{cost.cpu:.2f}", f"{1000 * cost.cpu / count:.1f}",
        f"{cost.megabytes:.0f}")


def features(bench: Bench) -> None:
    heading("feature", "items", "CPU seconds", "ms an item", "MB")
    work = bench.work
    for count in 10, DISTINCT:
        show("synth", count, bench.checkread("synth", "--count", count, "--seed", SEED,
                                             "--output", work / f"{count}"))
    checks = sorted((work / f"{DISTINCT}").glob("check-*"))
    tiffs = [file for file in checks if file.suffix == ".tif"]
    read: list[Word] = ["-j", 1, "--format", "json"]

    def listed(count: int) -> list[Word]:
        return ["--files-from", write_lines(work / "list", cycled(checks, count))]

    show("command, one bitonal check", 1, bench.checkread(*read, tiffs[0], runs=3))
    photo = write_photo(work / "photo.jpg", next(f for f in checks if f.suffix == ".jpg"))
    show("command, a 12-megapixel photo", 1, bench.checkread(*read, photo, runs=3))
    show("command", 10_000, bench.checkread(*read, *listed(10_000)))
    for count in 1, DISTINCT:
        show("library", count,
             bench.time(bench.build / "tests/benchmarks/library.run", *checks[:count]))
    for count in 10, 100_000:
        payees = write_payees(work / "payees.txt", count)
        show(f"{count:,} payees", 200, bench.checkread(*read, "--payees", payees, *listed(200)))
    for count in 10, 1000:
        letter = write_cash_letter(work / "letter.x9", cycled(tiffs, count))
        show("cash letter", count, bench.checkread(*read, letter))
    for count in 10, 1000:
        show("--report", count,
             bench.checkread(*read, "--report", work / "report.html", *listed(count)))
    for count in 10, DISTINCT:
        show("eval", count, bench.checkread("eval", "-j", 1, work / f"{count}/labels.csv"))

    heading("work", "seconds, -j 1", "seconds, -j 2", "ratio")
    one, two = (bench.checkread("-j", jobs, *listed(1000), output=f"j{jobs}") for jobs in (1, 2))
    if not filecmp.cmp(work / "j1", work / "j2", shallow=False):
        sys.exit("-j 2 gave other results than -j 1")
    row("read 1,000 checks", f"{one.wall:.1f}", f"{two.wall:.1f}", f"{one.wall / two.wall:.2f}")
    for count, steps in (10, 10), (DISTINCT, 100):
        # Otherwise the number of validations would depend on how each run went.
        run: list[Word] = [work / f"{count}/labels.csv", "--steps", steps, "--keep-last"]
        one, two = (bench.checkread("train", *run, "-j", jobs, "--output", work / "new.model")
                    for jobs in (1, 2))
        row(f"train {steps} steps on {count} checks, {two.megabytes:.0f} MB", f"{one.wall:.1f}",
            f"{two.wall:.1f}", f"{one.wall / two.wall:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--peers", type=Path, required=True, help="the folder of peers.py")
    parser.add_argument("--torch-python", default="python3")
    parser.add_argument("--only", choices=["peers", "features"])
    arguments = parser.parse_args()
    bench = Bench(arguments.build, arguments.build / "bench")
    shutil.rmtree(bench.work, ignore_errors=True)
    bench.work.mkdir()
    if arguments.only != "features":
        if (arguments.data / "eval").is_dir():
            against_peers(bench, arguments.data, arguments.peers, arguments.torch_python)
        else:
            print(f"{arguments.data} is missing, so no peer is measured.")
    if arguments.only != "peers":
        features(bench)


if __name__ == "__main__":
    main()
