"""Finds the folder in which Foundry keeps its modules on this computer."""

import os
import sys
from pathlib import Path

from gambeson.errors import ConfigError
from gambeson.files.reading import read_json_object

DATA_VARIABLE = "FOUNDRY_VTT_DATA_PATH"


class NoDataFolderError(ConfigError):
    """Foundry seems to run on another computer."""


def usual_data_folders(platform: str = sys.platform) -> list[Path]:
    home = Path.home()
    if platform == "win32":
        return [Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local") / "FoundryVTT"]
    if platform == "darwin":
        return [home / "Library/Application Support/FoundryVTT"]
    shared = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share")
    return [shared / "FoundryVTT", home / "FoundryVTT", Path("/local/FoundryVTT")]


def modules_folder(data_path: Path | None) -> Path:
    """Returns Foundry's `modules`. `data_path` may be that, its `Data`, or the folder above."""
    if variable := os.environ.get(DATA_VARIABLE, "").strip().strip('"'):  # cmd keeps quotes.
        data_path = data_path or Path(variable)
    if data_path:
        data_path = data_path.expanduser().absolute()
        named = data_path.parent if data_path.name.lower() == "modules" else data_path
        for folder in (data_path / "Data", named):
            if _is_foundrys_data(folder):
                return folder / "modules"
        raise ConfigError(
            f"{data_path} has no Data folder of Foundry's. Foundry shows the right path as "
            "User Data Path, under Application Configuration"
        )
    for usual in usual_data_folders():
        # A user who moved the data has a pointer to it in the usual place.
        moved = read_json_object(usual / "Config" / "options.json").get("dataPath")
        if moved and isinstance(moved, str) and Path(moved, "Data").is_dir():
            return Path(moved, "Data", "modules")
        if (usual / "Data").is_dir():
            return usual / "Data" / "modules"
    raise NoDataFolderError(
        "Foundry's data folder was not found. Give it with --data-path, "
        "or use `gambeson module zip` if Foundry runs on another computer"
    )


def _is_foundrys_data(folder: Path) -> bool:
    """Many folders are called Data. Foundry's holds its worlds and systems, or is still new."""
    if folder.name.lower() != "data" or not folder.is_dir():
        return False
    names = {each.name for each in folder.iterdir()}
    if names & {"worlds", "systems"}:
        return True
    # Only a listing tells Data from data on Windows.
    return names <= {"modules"} and any(each.name == "Data" for each in folder.parent.iterdir())
