"""validate.py SCHEMA WORLD...: prints "PATH: ok" or "PATH: refused: REASON" for each world."""

import json
import sys

import jsonschema
import yaml

with open(sys.argv[1], encoding="utf-8") as file:
    schema = json.load(file)
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)

for path in sys.argv[2:]:
    with open(path, encoding="utf-8") as file:
        # By way of JSON, whose keys are all strings.
        world = json.loads(json.dumps(yaml.load(file, yaml.CSafeLoader)))
    error = jsonschema.exceptions.best_match(validator.iter_errors(world))
    print(f"{path}: refused: {error.json_path}: {error.message:.200}" if error else f"{path}: ok")
