"""Writes schemas/ from the models. With --check, only says whether it is current."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import models_json_schema

from gambeson.bridge import messages
from gambeson.model.derived import Derived
from gambeson.model.overrides import ActorOverrides, ItemOverrides
from gambeson.settings import Config

FOLDER = Path(__file__).parents[1] / "schemas"
DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schemas() -> dict[str, dict[str, Any]]:
    kinds: list[type[BaseModel]] = [*messages.Message.__subclasses__()]
    bridge = models_json_schema([(kind, "validation") for kind in kinds], title="Bridge messages")
    return {
        "config": TypeAdapter(Config).json_schema(),
        "derived": TypeAdapter(Derived).json_schema(),
        "actor-overrides": ActorOverrides.model_json_schema(),
        "item-overrides": ItemOverrides.model_json_schema(),
        "bridge": bridge[1],
    }


def main() -> None:
    wanted = {
        FOLDER / f"{name}.schema.json": json.dumps({"$schema": DIALECT, **schema}, indent=2) + "\n"
        for name, schema in schemas().items()
    }
    if "--check" not in sys.argv:
        for path, text in wanted.items():
            path.write_text(text, encoding="utf-8", newline="\n")
    if wanted != {path: path.read_text(encoding="utf-8") for path in FOLDER.iterdir()}:
        sys.exit("schemas/ does not match the models; run: python scripts/schemas.py")


if __name__ == "__main__":
    main()
