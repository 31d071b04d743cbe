"""Validates autoscaler files against the schema that Ray ships."""

import json
import sys
from pathlib import Path

import jsonschema
import ray
import yaml

schema = json.loads((Path(ray.__file__).parent / "autoscaler/ray-schema.json").read_text())
for name in sys.argv[1:]:
    jsonschema.validate(yaml.safe_load(Path(name).read_text()), schema)
