#!/usr/bin/env python3
"""`generate` in an earlier program and in this one: CPU time on one thread, and waves that are off for fresh players.

Usage: search_against_release.py EARLIER NOW FIRST..LAST PROJECT...

Both programs are already built, and the earlier one must open the projects. It runs once, with the project's own seed,
since it may take minutes; give its CPU seconds as PROJECT=SECONDS to skip that. This one runs with each seed.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import geometric_mean, mean
from typing import NamedTuple

FRESH_PLAYERS = 301


class Result(NamedTuple):
    seconds: float
    error: float
    waves_off: int


def cpu_seconds(command: list[str | Path], home: str) -> float:
    environment = {**os.environ, "RAYON_NUM_THREADS": "1", "WAVEWRIGHT_HOME": home}
    child = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime


def generate(program: str, source: str, seed: int) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "found.json")
        seconds = cpu_seconds([program, "generate", source, "--seed", str(seed), "--out", path], folder)
        project = json.loads(path.read_text())
        for level in project["levels"]:
            if level["player"]["kind"] == "crowd":
                level["player"].update(size=FRESH_PLAYERS, seed=1000 + seed)
        path.write_text(json.dumps(project))
        environment = {**os.environ, "WAVEWRIGHT_HOME": folder}
        ran = subprocess.run([program, "simulate", path, "--json"], env=environment, capture_output=True, check=True)
    waves = [wave for level in json.loads(ran.stdout)["levels"] for wave in level["waves"]]
    error = mean(abs(wave["measured"] - wave["target"]) for wave in waves)
    return Result(seconds, error, sum(wave["verdict"] == "off" for wave in waves))


def compare(earlier: str, now: str, seeds: range, project: str) -> float:
    source, _, known = project.partition("=")
    with tempfile.TemporaryDirectory() as folder:
        before = float(known) if known else cpu_seconds([earlier, "generate", source], folder)
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(partial(generate, now, source), seeds))
    after, error = mean(result.seconds for result in results), mean(result.error for result in results)
    clean, off = sum(result.waves_off == 0 for result in results), mean(result.waves_off for result in results)
    figures = f"{before:.2f} s | {after:.2f} s | {before / after:.1f} | {error:.3f} | {clean} of {len(seeds)} | {off:.2f}"
    print(f"| `{Path(source).stem}` | {figures} |", flush=True)
    return before / after


if __name__ == "__main__":
    first, last = map(int, sys.argv[3].split(".."))
    print("| File | CPU earlier | Now | Times less | Fresh error | Seeds with no wave off | Waves off |\n" + "|---" * 7 + "|")
    ratios = [compare(sys.argv[1], sys.argv[2], range(first, last + 1), project) for project in sys.argv[4:]]
    print(f"Geometric mean: {geometric_mean(ratios):.1f} times less")
