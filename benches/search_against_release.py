#!/usr/bin/env python3
"""`generate` in an earlier program and in this one: CPU time, and error on a fresh crowd.

Usage: search_against_release.py EARLIER NOW. Each is a program that is already built.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean
from typing import NamedTuple

FIXTURES = Path(__file__).parent.parent / "tests/fixtures/released"
FRESH_PLAYERS = 301


class Result(NamedTuple):
    seconds: float
    error: float
    waves_off: int


def waves(program: str, project: Path) -> list[dict]:
    ran = subprocess.run([program, "simulate", project, "--json"], capture_output=True, check=True)
    return json.loads(ran.stdout)["levels"][0]["waves"]


def with_player(source: Path, target: Path, **fields: int) -> Path:
    project = json.loads(source.read_text())
    project["levels"][0]["player"].update(fields)
    target.write_text(json.dumps(project))
    return target


def generate(program: str, judge: str, name: str, seed: int) -> Result:
    """`judge` measures what either program found, so that both get the same verdicts."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(FIXTURES / f"{name}.json", folder))
        command = [program, "generate", path, "--seed", str(seed), "--out", path]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        child = subprocess.Popen(command, env={**os.environ, "RAYON_NUM_THREADS": "1"}, **quiet)
        _, status, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(f"{program} failed on {name}")
        off = sum(wave["verdict"] == "off" for wave in waves(judge, path))
        fresh = waves(judge, with_player(path, path, size=FRESH_PLAYERS, seed=1000 + seed))
        return Result(usage.ru_utime + usage.ru_stime, mean(abs(own["measured"] - own["target"]) for own in fresh), off)


def compare(earlier: str, now: str, name: str, seeds: int) -> None:
    with ThreadPoolExecutor(2) as pool:
        jobs = [
            (pool.submit(generate, earlier, now, name, seed), pool.submit(generate, now, now, name, seed))
            for seed in range(1, seeds + 1)
        ]
    sides = [[pair[side].result() for pair in jobs] for side in (0, 1)]
    seconds = [mean(own.seconds for own in side) for side in sides]
    errors = " | ".join(f"{mean(own.error for own in side):.3f}" for side in sides)
    clean = " | ".join(f"{sum(own.waves_off == 0 for own in side)} of {seeds}" for side in sides)
    print(f"| {name} | {seconds[0]:.1f} s | {seconds[1]:.1f} s | {seconds[0] / seconds[1]:.1f} | {errors} | {clean} |", flush=True)


if __name__ == "__main__":
    print("| File | CPU earlier | Now | Times less | Error earlier | Now | No wave off earlier | Now |\n" + "|---" * 8 + "|")
    compare(sys.argv[1], sys.argv[2], "outpost", 8)
    compare(sys.argv[1], sys.argv[2], "siege", 6)
