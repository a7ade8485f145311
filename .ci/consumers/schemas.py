"""Validates the presets, the fixtures and exports. Usage: schemas.py CHECKOUT EXPORT..."""

import json
import sys
from pathlib import Path

from jsonschema import Draft202012Validator

root = Path(sys.argv[1])
samples = {
    "project": [*root.glob("presets/*.json"), *root.glob("tests/fixtures/*.json")],
    "tiles": [*root.glob("presets/tiles/*.json")],
    "export": [*map(Path, sys.argv[2:])],
}
for name, paths in samples.items():
    validator = Draft202012Validator(json.loads((root / f"docs/schemas/{name}.schema.json").read_bytes()))
    assert paths and not validator.is_valid({"format": "other"})
    for path in paths:
        validator.validate(json.loads(path.read_bytes()))
