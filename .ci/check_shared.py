"""Checks against reference material that cannot be kept in this repository. Usage: check_shared.py FOLDER"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = os.environ["WAVEWRIGHT"]


def errors_and_targets(project: Path) -> tuple[list[float], list[float]]:
    levels = json.loads(subprocess.check_output([PROGRAM, "simulate", project, "--json"]))["levels"]
    waves = [wave for level in levels for wave in level["waves"]]
    return [abs(wave["measured"] - wave["target"]) for wave in waves], [wave["target"] for wave in waves]


def solved(tile_set: Path, out: Path) -> int:
    command = [PROGRAM, "wfc", str(tile_set), "--size", "64x64", "--out", str(out), "--seed"]
    return sum(subprocess.run([*command, str(seed)], capture_output=True).returncode == 0 for seed in range(1, 21))


def main(shared: Path) -> None:
    for project in ["examples/published.json", "real-game/measured.json"]:
        error = statistics.mean(errors_and_targets(shared / project)[0])
        print(f"{project}: mean error {error:.2f} leaks")
        assert error <= 1.5
    exact = [(f"examples/{name}", 0.06) for name in ["clock", "maze"]]
    real = [(f"real-game/{name}", 0.2) for name in ["timed-waves", "timed-builds", "mazes"]]
    unseen = [("real-game/pumpi/project", 0.45), ("real-game/oldj/project", 3.0)]
    for project, most in exact + real + unseen:
        errors, targets = errors_and_targets(shared / f"{project}.json")
        print(f"{project}.json: off by {sum(errors) / sum(targets):.1%} of the targets")
        assert sum(errors) <= most * sum(targets)
    with tempfile.TemporaryDirectory() as scratch:
        for name in ["Summer.xml", "Castle.xml"]:
            count = solved(shared / "tilesets" / name, Path(scratch, "grid.json"))
            print(f"{name}: {count} of 20 seeds solved at 64x64")
            assert count >= 19


if __name__ == "__main__":
    main(Path(sys.argv[1]))
