"""Prints the first level's spawns as every other reader should."""

import json
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    for wave in json.load(file)["levels"][0]["waves"]:
        for spawn in wave["spawns"]:
            print("spawn", wave["number"], round(spawn["time"] * 60), spawn["enemy"], spawn["path"], int(spawn["hp"]))
