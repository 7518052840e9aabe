"""Writes schemas/ and types/messages.d.ts from the models. With --check, only compares them."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import models_json_schema

from gambeson.config.settings import Config
from gambeson.model.derived import Derived
from gambeson.model.overrides import ActorOverrides, ItemOverrides
from gambeson.server import messages

FOLDER = Path(__file__).parents[1] / "schemas"
TYPES = FOLDER.parent / "types" / "messages.d.ts"
DIALECT = "https://json-schema.org/draft/2020-12/schema"
PRIMITIVES = {
    "boolean": "boolean",
    "integer": "number",
    "null": "null",
    "number": "number",
    "string": "string",
}

Schema = dict[str, Any]


def schemas() -> dict[str, Schema]:
    kinds: list[type[BaseModel]] = [*messages.Message.__subclasses__()]
    bridge = models_json_schema([(kind, "validation") for kind in kinds], title="Bridge messages")
    return {
        "config": TypeAdapter(Config).json_schema(),
        "derived": TypeAdapter(Derived).json_schema(),
        "actor-overrides": ActorOverrides.model_json_schema(),
        "item-overrides": ItemOverrides.model_json_schema(),
        "bridge": bridge[1],
    }


def declarations(definitions: dict[str, Schema]) -> str:
    """TypeScript for the part of JSON Schema that pydantic makes of our messages."""
    blocks = ["// Generated from schemas/bridge.schema.json by scripts/schemas.py. Do not edit.\n"]
    for name, schema in definitions.items():
        required = schema.get("required", ())
        fields = [
            f"{_comment(field, '  ')}  {key}{'' if key in required else '?'}: {_type(field)};\n"
            for key, field in schema["properties"].items()
        ]
        blocks.append(f"{_comment(schema, '')}interface {name} {{\n{''.join(fields)}}}\n")
    return "\n".join(blocks)


def _comment(schema: Schema, indent: str) -> str:
    words = schema.get("description", "").split()
    return f"{indent}/** {' '.join(words)} */\n" if words else ""


def _type(schema: Schema) -> str:
    match schema:
        case {"$ref": reference}:
            return str(reference).rpartition("/")[2]
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": options}:
            return " | ".join(dict.fromkeys(map(_type, options)))
        case {"type": "array", "items": items}:
            return f"Array<{_type(items)}>"
        case {"type": "object", "additionalProperties": values}:
            return f"Record<string, {'unknown' if values is True else _type(values)}>"
    return PRIMITIVES[schema["type"]]


def main() -> None:
    current = schemas()
    wanted = {
        FOLDER / f"{name}.schema.json": json.dumps({"$schema": DIALECT, **schema}, indent=2) + "\n"
        for name, schema in current.items()
    }
    wanted[TYPES] = declarations(current["bridge"]["$defs"])
    if "--check" not in sys.argv:
        for path, text in wanted.items():
            path.write_text(text, encoding="utf-8", newline="\n")
    found = [*FOLDER.iterdir(), *TYPES.parent.glob(TYPES.name)]
    if wanted != {path: path.read_text(encoding="utf-8") for path in found}:
        sys.exit("schemas/ or types/messages.d.ts is outdated; run: python scripts/schemas.py")


if __name__ == "__main__":
    main()
