"""The JSON Schema of saved results, made from the types that write and read them."""

import json

import msgspec

from reportgen.results.classification import Classification
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import FORMAT


def schema() -> str:
    kinds, definitions = msgspec.json.schema_components((Classification, Comparison))
    for kind in (Classification, Comparison):
        definitions[kind.__name__]["properties"]["format"] = {"const": FORMAT}
    whole = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"reportgen result, format {FORMAT}",
        "oneOf": kinds,
        "$defs": definitions,
    }
    return json.dumps(whole, indent=2) + "\n"
