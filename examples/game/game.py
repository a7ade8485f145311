"""A small tower-defense game that Wavewright can use as its judge.

    wavewright generate preset:classic --level three --game "python3 examples/game/game.py" --out fitted.json

Its rules differ from Wavewright's on purpose: it runs at 20 ticks a second, damage is rolled, hits lose a third of
their force at the edge of a tower's range, and enemies run faster once they are below half health.
"""

import json
import math
import random
import sys
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
Point = tuple[float, float]
TICK = 1 / 20


@dataclass
class Enemy:
    kind: Json
    road: list[Point]
    hp: float
    full_hp: float
    at: Point
    next_point: int = 1
    walked: float = 0.0
    slow: float = 0.0
    slow_until: float = 0.0

    def walk(self, now: float) -> None:
        stride = self.kind["speed"] * TICK * (1.3 if self.hp < self.full_hp / 2 else 1.0)
        stride *= 1 - self.slow if now < self.slow_until else 1
        self.walked += stride
        while self.next_point < len(self.road):
            goal = self.road[self.next_point]
            gap = math.dist(self.at, goal)
            if gap > stride:
                share = stride / gap
                self.at = (self.at[0] + (goal[0] - self.at[0]) * share, self.at[1] + (goal[1] - self.at[1]) * share)
                return
            self.at, self.next_point, stride = goal, self.next_point + 1, stride - gap


def shoot(tower: Json, at: Point, field: list[Enemy], now: float, dice: random.Random) -> bool:
    in_range = [enemy for enemy in field if enemy.hp > 0 and math.dist(at, enemy.at) <= tower["range"]]
    if not in_range:
        return False
    target = max(in_range, key=lambda enemy: enemy.walked)
    falloff = math.dist(at, target.at) / max(tower["range"], 0.01) / 3
    damage = tower["damage"] * dice.uniform(0.9, 1.1) * (1 - falloff)
    for enemy in field:
        if enemy is target or math.dist(enemy.at, target.at) < tower["splash"]:
            enemy.hp -= damage
            if tower["slow"]:
                enemy.slow, enemy.slow_until = min(tower["slow"], 0.9), now + tower["slow_time"]
    return True


def fight(level: Json, request: Json) -> Json:
    enemies = {row["id"]: row for row in level["enemies"]}
    towers = {row["id"]: row for row in level["towers"]}
    roads = {path["id"]: [(point["x"], point["y"]) for point in path["points"]] for path in level["map"]["paths"]}
    waiting, ready = request["spawns"][::-1], [0.0] * len(request["towers"])
    field: list[Enemy] = []
    dice, now, leaks, gold = random.Random(request["seed"]), 0.0, 0, 0.0
    while waiting or field:
        while waiting and waiting[-1]["time"] <= now:
            spawn = waiting.pop()
            road = roads[spawn["path"]]
            field.append(Enemy(enemies[spawn["enemy"]], road, spawn["hp"], spawn["hp"], road[0]))
        for enemy in field:
            enemy.walk(now)
        for index, built in enumerate(request["towers"]):
            tower = towers[built["tower"]]
            if ready[index] <= now and shoot(tower, (built["at"]["x"], built["at"]["y"]), field, now, dice):
                ready[index] = now + tower["interval"]
        gold += sum(enemy.kind["reward"] for enemy in field if enemy.hp <= 0)
        alive = [enemy for enemy in field if enemy.hp > 0]
        field = [enemy for enemy in alive if enemy.next_point < len(enemy.road)]
        leaks += len(alive) - len(field)
        now += TICK
    return {"id": request["id"], "leaks": leaks, "gold": gold}


if __name__ == "__main__":
    first_line = json.loads(sys.stdin.readline())
    for line in sys.stdin:
        print(json.dumps(fight(first_line, json.loads(line))), flush=True)
