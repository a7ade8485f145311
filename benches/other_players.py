#!/usr/bin/env python3
"""Judges `calibrate` by simulated players that share no code with the crowd.

For each kind and seed, it generates the level, and 30 players leave runs on those waves. 60 others play them too, and
again after `calibrate` and another `generate`. A figure is the mean distance of their median from the curve, in the
level's metric. The level must have slots.
"""

import argparse
import json
import math
import re
import subprocess
import sys
import tempfile
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import mean, median
from typing import NamedTuple

from other_players_kinds import KINDS, Player, Spot

RECORDED, MEASURED = 30, 60
# The road is looked at in steps of this many tiles.
ROAD_STEP = 0.25
# These cost time or room in a copy of the level, and change nothing of one play.
UNPLAYED = ("name", "candidates", "clear_rate", "difficulties", "pool_size", "endless", "variants_basis", "judgement")
WAVE_FIELDS = ("target", "groups", "hp_scale", "delay", "bonus")
# `generate` exits with this when a wave is off target, and still writes its best.
OFF_TARGET = 1
# A row of the table that `simulate` prints: the wave, its target, perhaps a verdict, what it measures, and the gold.
ROW = re.compile(r"^ *\d+ +[\d.]+ +[^\d\s]* *([\d.]+) +([\d.]+) ", re.MULTILINE)


class Board:
    """What anyone can read off the screen: the map, the shop and the coming wave."""

    def __init__(self, export: dict, slots: list[Spot]) -> None:
        self.level: dict = export["levels"][0]
        self.slots = slots
        self.enemies = {enemy["id"]: enemy for enemy in export["enemies"]}
        self.towers = {tower["id"]: tower for tower in export["towers"]}
        # Each point of a road, with the share of that road that lies before it.
        self.road: list[tuple[Spot, float]] = []
        for path in self.level["map"]["paths"]:
            corners = [(point["x"], point["y"]) for point in path.get("route") or path["points"]]
            points: list[Spot] = []
            for a, b in zip(corners, corners[1:]):
                steps = max(1, round(math.dist(a, b) / ROAD_STEP))
                points += [(a[0] + (b[0] - a[0]) * i / steps, a[1] + (b[1] - a[1]) * i / steps) for i in range(steps)]
            self.road += [(point, i / len(points)) for i, point in enumerate(points)]
        self.progress = {slot: min(self.road, key=lambda own: math.dist(own[0], slot))[1] for slot in slots}
        self._covers: dict[tuple[Spot, float], float] = {}

    def cover(self, slot: Spot, tower: dict) -> float:
        """Tiles of road in range."""
        key = slot, tower["range"]
        if key not in self._covers:
            self._covers[key] = ROAD_STEP * sum(math.dist(point, slot) <= tower["range"] for point, _ in self.road)
        return self._covers[key]


class Row(NamedTuple):
    measured: float
    # All the gold that has come in by the start of the wave, but for sales.
    earned: float


def run(program: str, *arguments: str | Path, also_fine: int = 0) -> str:
    ran = subprocess.run([program, *arguments], capture_output=True, encoding="utf-8")
    if ran.returncode not in (0, also_fine):
        sys.exit(f"{arguments[0]} failed with status {ran.returncode}:\n{ran.stderr}")
    return ran.stdout


class Game:
    """A level with newly generated waves, which many players play at once, each as a `fixed` player in its own copy."""

    def __init__(self, program: str, source: str | Path, level: str, seed: int, file: Path) -> None:
        self.program, self.file = program, file
        flags = "--level", level, "--seed", str(seed), "--out", file, "--json"
        report = json.loads(run(program, "generate", source, *flags, also_fine=OFF_TARGET))
        self.curve: list[float] = [wave["target"] for wave in report["levels"][0]["waves"]]
        self.project: dict = json.loads(file.read_text(encoding="utf-8"))
        whole = next(own for own in self.project["levels"] if own["id"] == level)
        self.level = {key: value for key, value in whole.items() if key not in UNPLAYED}
        if not self.level["map"].get("slots"):
            sys.exit(f'Level "{level}" has no slots.')
        export = file.with_suffix(".export.json")
        run(program, "export", file, "--level", level, "--length", "tiles", "--time", "seconds", "--out", export)
        self.board = Board(
            json.loads(export.read_text(encoding="utf-8")), [(x, y) for x, y in self.level["map"]["slots"]]
        )

    def simulate(self, players: list[Player], waves: int, metric: str, *flags: str) -> str:
        played = [{key: wave[key] for key in wave if key in WAVE_FIELDS} for wave in self.level["waves"]]
        # The wave after is there for its gold. It is sent only where it could share the field.
        if self.level.get("delay_from", "clear") == "clear":
            played[waves:] = [{**wave, "groups": []} for wave in played[waves:]]
        shared = {**self.level, "metric": metric, "rolls": 1, "rules": {}, "waves": played[: waves + 1]}
        levels = [
            {**shared, "id": str(i), "player": {"kind": "fixed", "builds": own.builds}} for i, own in enumerate(players)
        ]
        tables = {key: self.project[key] for key in ("format", "version", "enemies", "towers")}
        copies = self.file.with_suffix(".copies.json")
        copies.write_text(json.dumps({**tables, "levels": levels}), encoding="utf-8")
        return run(self.program, "simulate", copies, *flags)

    def rows(self, players: list[Player], waves: int) -> list[list[Row]]:
        # Only the printed table has the gold.
        rows = [Row(*map(float, found)) for found in ROW.findall(self.simulate(players, waves, "leaks"))]
        each = min(waves + 1, len(self.curve))
        if len(rows) != each * len(players) or rows[0].earned < int(self.level["gold"]):
            sys.exit("The table that `simulate` prints has changed, and ROW no longer reads it.")
        return [rows[i : i + each] for i in range(0, len(rows), each)]

    def measure(self, players: list[Player], metric: str) -> list[list[float]]:
        report = json.loads(self.simulate(players, len(self.curve), metric, "--json"))
        return [[wave["measured"] for wave in level["waves"]] for level in report["levels"]]

    def play(self, kind: str, group: str, count: int) -> list[Player]:
        """Plays to the last wave, whatever the lives. The same `group` gives the same players."""
        players = [KINDS[kind](self.board, self.level, Random(f"{kind} {group} {i}")) for i in range(count)]
        for wave in range(1, len(self.curve) + 1):
            for player, rows in zip(players, self.rows(players, wave - 1)):
                player.wave, player.earned = wave, rows[-1].earned
                player.leaks = [row.measured for row in rows[:-1]]
                player.shop()
        return players

    def distance(self, players: list[Player]) -> float:
        medians = map(median, zip(*self.measure(players, self.level["metric"])))
        return mean(abs(measured - target) for measured, target in zip(medians, self.curve))

    def write_runs(self, players: list[Player], folder: Path) -> list[Path]:
        folder.mkdir()
        files = [folder / f"{i}.json" for i in range(len(players))]
        for file, player, leaks, lives in zip(
            files, players, self.measure(players, "leaks"), self.measure(players, "lives")
        ):
            fatal = (wave for wave, lost in enumerate(accumulate(lives), 1) if lost >= self.level["lives"])
            last = next(fatal, len(leaks)) if player.stops_when_lost else len(leaks)
            builds = [build for build in player.builds if build["wave"] <= last]
            record = {
                "format": "wavewright-run",
                "version": 1,
                "level": self.level["id"],
                "builds": builds,
                "leaks": leaks[:last],
            }
            file.write_text(json.dumps(record), encoding="utf-8")
        return files


def judge(first: Game, kind: str, seed: int, folder: Path) -> tuple[float, float]:
    """The distance without calibrating, and calibrated."""
    runs = first.write_runs(first.play(kind, f"recorded {seed}", RECORDED), folder)
    run(first.program, "calibrate", first.file, *runs, "--out", folder / "calibrated.json")
    second = Game(first.program, folder / "calibrated.json", first.level["id"], seed, folder / "second.json")
    before, after = (game.distance(game.play(kind, f"measured {seed}", MEASURED)) for game in (first, second))
    return before, after


def show(kind: str, label: str, before: float, after: float) -> None:
    print(f"{kind:<12}{label:>6}{before:>22.2f}{after:>13.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wavewright")
    parser.add_argument("project")
    parser.add_argument("--level", required=True, metavar="ID")
    parser.add_argument("--seeds", type=int, default=5, metavar="N", help="so many seeds (5)")
    parser.add_argument("--first", type=int, default=1, metavar="SEED", help="the first of them (1)")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    given = parser.parse_args()
    if given.seeds < 1:
        parser.error("--seeds must be at least 1")
    with tempfile.TemporaryDirectory() as name:
        scratch, seeds = Path(name), range(given.first, given.first + given.seeds)
        games = [Game(given.wavewright, given.project, given.level, seed, scratch / f"{seed}.json") for seed in seeds]
        print(f"{'Kind':<12}{'Seed':>6}{'Without calibrating':>22}{'Calibrated':>13}")
        for kind in dict.fromkeys(given.kinds):
            figures = []
            for seed, game in zip(seeds, games):
                figures.append(judge(game, kind, seed, scratch / f"{kind}-{seed}"))
                show(kind, str(seed), *figures[-1])
            show(kind, "mean", *map(mean, zip(*figures)))
            show(kind, "worst", *map(max, zip(*figures)))


if __name__ == "__main__":
    main()
