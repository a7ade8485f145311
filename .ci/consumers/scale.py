"""Gives each wave of an export, and each wave of its pool, an hp_scale of its own, and every third spawn a scale and
a status of its group. Usage: scale.py EXPORT
"""

import json
import sys
from pathlib import Path


def main() -> None:
    path = Path(sys.argv[1])
    export = json.loads(path.read_text(encoding="utf-8"))
    for wave in export["levels"][0]["waves"]:
        for place, own in enumerate([wave, *wave["alternatives"]]):
            factor = 1 + wave["number"] / 4 + place / 8
            own["hp_scale"] *= factor
            for spawn in own["spawns"]:
                spawn["hp"] *= factor
            for spawn in own["spawns"][::3]:
                spawn.update(hp=spawn["hp"] * 2, group_hp_scale=2, status="elite")
    path.write_text(json.dumps(export), encoding="utf-8")


main()
