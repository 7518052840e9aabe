"""Figures and messages that pf1's own code made. Their licences keep them out of here."""

import json
import os
from pathlib import Path

import pytest

from tests.support.actors import ROOT

TRUTH = Path(os.environ.get("GAMBESON_TRUTH", ROOT.parent / "shared" / "truth"))


def truth_rows(name):
    """Skips the calling test or file if they are absent."""
    if not (TRUTH / name).is_file():
        reason = "pf1's own figures are absent; GAMBESON_TRUTH can name their folder"
        pytest.skip(reason, allow_module_level=True)
    return [json.loads(line) for line in (TRUTH / name).read_bytes().splitlines()]
