"""Checks what a spawner printed for a level with pools and endless play. Usage: variants.py EXPORT <PRINTED

The driver is the one that spawns.py describes.
"""

import json
import sys

LAST_WAVE = 30


def is_sent(wave: dict, factor: float, printed: list[list[str]]) -> bool:
    spawns = wave["spawns"]
    pairs = list(zip(spawns, printed))
    scale = wave["hp_scale"] * factor
    is_scaled = all(abs(scale * own["group_hp_scale"] - float(words[6])) < 0.001 for own, words in pairs)
    same = (own["enemy"] == words[3] and abs(own["hp"] * factor - int(words[5])) < 1.01 for own, words in pairs)
    return len(spawns) == len(printed) and all(same) and is_scaled


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        level = json.load(file)["levels"][0]
    waves = [(wave, 1.0) for wave in level["waves"]]
    while len(waves) < LAST_WAVE:
        wave, factor = waves[-level["endless_repeat"]]
        waves.append((wave, factor * level["endless_hp_factor"]))
    lines = [line.split() for line in sys.stdin if line.startswith("spawn ")]
    drawn = set()
    for number, (wave, factor) in enumerate(waves, 1):
        printed = [words for words in lines if int(words[2]) == number]
        places = [at for at, own in enumerate([wave, *wave["alternatives"]]) if is_sent(own, factor, printed)]
        assert places, f"wave {number} is none of its pool: {printed}"
        drawn.add(places[0])
    assert len(drawn) > 1, "every draw gave the same place in the pool"


main()
