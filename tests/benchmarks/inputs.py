"""Real actors, repeated to size."""

import json
import os
import shutil
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path

from tests.support.daemon import environment
from tests.support.packs import keyed, pack


class Inputs:
    def __init__(self, corpus, folder):
        self.corpus = corpus
        self.folder = folder
        self.env = environment(folder / "home")
        # An installed package has its bytecode, and a user's output is buffered.
        self.env["PYTHONDONTWRITEBYTECODE"] = self.env["PYTHONUNBUFFERED"] = ""
        self.originals = sorted((corpus / "pf1").rglob("*.json"))

    def repeated(self, count, originals=None):
        return enumerate(islice(cycle(originals or self.originals), count))

    def files(self, count, name="json", originals=None):
        folder = self.folder / f"{name}-{count}"
        if not folder.exists():
            folder.mkdir()
            for number, path in self.repeated(count, originals):
                shutil.copyfile(path, folder / f"{number:05}{path.suffix}")
            if hasattr(os, "sync"):
                os.sync()  # So that writing these out is not timed as part of what follows.
        return folder

    @property
    def bestiary(self):
        """Repeated actors flatter whatever remembers odds, so distinct ones are better."""
        named = os.environ.get("BESTIARY")
        return Path(named).resolve() if named else self.files(2400)

    def nedb(self, count):
        path = self.folder / f"nedb-{count}.db"
        with path.open("w", encoding="utf-8") as file:
            for number, original in self.repeated(count):
                print(
                    json.dumps(json.loads(original.read_bytes()) | {"_id": str(number)}), file=file
                )
        return path

    @cached_property
    def leveldb(self):
        """A pack of 5,000, made by Foundry's own tool."""
        sources = self.folder / "pack-sources"
        sources.mkdir()
        for number, path in self.repeated(5000):
            actor = keyed({"effects": []} | json.loads(path.read_bytes()), f"actor{number:011}")
            (sources / f"{number}.json").write_text(json.dumps(actor))
        packed = pack(sources, self.folder / "packs" / "actors")
        shutil.rmtree(sources)
        return packed
