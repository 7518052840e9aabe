"""Reads a source as the kind of file that it is."""

from gambeson.files.actor_file import ActorFile
from gambeson.files.discovery import Source
from gambeson.files.json_file import JsonFile
from gambeson.files.reading import read_limited


def open_file(source: Source) -> ActorFile:
    kind: type[ActorFile] = JsonFile
    if source.form == "yaml":
        from gambeson.files.yaml_file import YamlFile

        kind = YamlFile
    return kind(read_limited(source.path, kind.limit))
