"""Reads our maps with pytiled_parser, as the Arcade engine does, and compares them with the project's."""

import json
import sys
from pathlib import Path

import pytiled_parser


def check(project: Path, path: Path) -> None:
    ours = json.loads(project.read_text())["levels"][0]["map"]
    theirs = pytiled_parser.parse_map(path)
    side = theirs.tile_size.width
    layers = {layer.name: layer for layer in theirs.layers}
    roads = [
        [[point.x / side - 0.5, point.y / side - 0.5] for point in line.points]
        for line in layers["paths"].tiled_objects
    ]
    slots = [[slot.coordinates.x / side, slot.coordinates.y / side] for slot in layers["slots"].tiled_objects]
    assert tuple(theirs.map_size) == (ours["width"], ours["height"]), path
    assert roads == [road["points"] for road in ours["paths"]], path
    assert slots == ours.get("slots", []), path


for name in sys.argv[2:]:
    check(Path(sys.argv[1]), Path(name))
