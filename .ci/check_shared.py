"""Checks against reference material that cannot be kept in this repository. Usage: check_shared.py FOLDER"""

import json
import math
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


def enter_oldj(project: dict) -> None:
    """The rules of oldj/html5-tower-defense at e3e009c. Its tiles are 32 pixels, and it tests a hit with a factor of √2."""
    project.update(min_damage=0.1, whole_damage=True)
    for enemy in project["enemies"]:
        pixels = min(12, max(4, math.floor(enemy["lives"] * 1.2)))
        enemy.update(speed_spread=0.25, hp_spread=0.5, body_radius=(pixels - 4) * math.sqrt(2) / 32)
    for tower in project["towers"]:
        if tower["damage"]:
            tower.update(targeting="random", aims_early=True)
        if tower.get("projectile_speed"):
            pixels = 4 + min(6, max(2, math.log(tower["damage"])))
            tower.update(collides=True, overshoot=16, shot_radius=pixels * math.sqrt(2) / 32)
    for level in project["levels"]:
        for path in level["map"]["paths"]:
            path["wanders"] = True


def enter_pumpi(project: dict) -> None:
    """The rules of pumpi/tower-defense at 5ebaa60. Bodies count for its ranges, but not for its blasts and chains."""
    body = 0.125
    for enemy in project["enemies"]:
        enemy.update(body_radius=body, sway=0.25)
    for tower in project["towers"]:
        family, _, step = tower["id"].partition("-")
        if family == "gravity":
            tower["slow"] = 1 - tower["slow"]  # The listed number is the speed that is left.
        else:
            tower.update(aims_early=True, jams=True)
        if "crit_chance" in tower:
            tower["crit_chance"] = max(0.05, tower["crit_chance"] - 0.05)  # A usual enemy resists 5 points.
        if family == "flamethrower":
            tower.update(cone=60 + 10 * int(step or 0), splash=0)
        if family == "tesla":
            tower.update(chain=2, chain_branches=2, chain_range=tower["chain_range"] - body)
        if family == "plasma":
            tower.update(homing=False, leads_blindly=True, scatter=0.15, splash=tower["splash"] - body)
    for level in project["levels"]:
        for path in level["map"]["paths"]:
            path["points"] = [[x + 0.125, y + 0.125] for x, y in path["points"]]  # Enemies stray more to one side.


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
        for game, enter, most in [("oldj", enter_oldj, 0.25), ("pumpi", enter_pumpi, 0.15)]:
            entered = json.loads((shared / "real-game" / game / "project.json").read_text())
            enter(entered)
            Path(scratch, "game.json").write_text(json.dumps(entered))
            errors, targets = errors_and_targets(Path(scratch, "game.json"))
            print(f"{game}, with its rules entered: off by {sum(errors) / sum(targets):.1%} of the targets")
            assert sum(errors) <= most * sum(targets)
        pumpi, matched = shared / "real-game" / "pumpi", Path(scratch, "matched.json")
        subprocess.run([PROGRAM, "match", pumpi / "project.json", pumpi / "runs", "--out", matched], check=True)
        errors, targets = errors_and_targets(matched)
        print(f"pumpi, matched to its runs: off by {sum(errors) / sum(targets):.1%} of the targets")
        assert sum(errors) <= 0.25 * sum(targets)
        for name in ["Summer.xml", "Castle.xml"]:
            count = solved(shared / "tilesets" / name, Path(scratch, "grid.json"))
            print(f"{name}: {count} of 20 seeds solved at 64x64")
            assert count >= 19


if __name__ == "__main__":
    main(Path(sys.argv[1]))
