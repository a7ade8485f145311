#!/usr/bin/env python3
"""How `calibrate` grows with the number of runs. Usage: many_runs.py WAVEWRIGHT PROJECT LEVEL

The runs are those of 250 simulated players, each copied as the runs of several sittings.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from other_players import Game

PLAYERS = 250
COUNTS = (2_500, 5_000, 10_000, 20_000, 50_001)


def main(program: str, project: str, level: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        game = Game(program, project, level, 1, scratch / "project.json")
        files = game.write_runs(game.play("careless-a", "many", PLAYERS), scratch / "played")
        runs = [json.loads(file.read_text(encoding="utf-8")) for file in files]
        folder = scratch / "runs"
        folder.mkdir()
        print("  Runs  Status  CPU s  Peak MB")
        for written, count in zip((0, *COUNTS), COUNTS):
            for number in range(written, count):
                run = {**runs[number % PLAYERS], "sitting": {"id": number, "run": 1}}
                (folder / f"{number}.json").write_text(json.dumps(run), encoding="utf-8")
            command = [program, "calibrate", game.file, folder, "--out", scratch / "fitted.json"]
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, used = os.wait4(child.pid, 0)
            seconds, megabytes = used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
            print(f"{count:>6}{os.waitstatus_to_exitcode(status):>8}{seconds:>7.1f}{megabytes:>9.0f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
