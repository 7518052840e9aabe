"""Databases written by Foundry's own LevelDB library, then damaged or caught while it writes."""

import json
import shutil
import subprocess

import pytest

from gambeson import ActorError
from gambeson.files.formats.leveldb import read_leveldb
from tests.support.actors import CASES, ROOT

BLOCK = 32768
WRITER = """
const {ClassicLevel} = require('classic-level'), fs = require('fs');
const [folder, sizes] = [process.argv[1], JSON.parse(process.argv[2])];
const db = new ClassicLevel(folder);
(async () => {
  await db.open();
  await db.put('!actors!old', '{}');
  await db.close();
  await db.open();  // This moves the first actor into a table.
  const log = folder + '/' + fs.readdirSync(folder).find(name => name.endsWith('.log'));
  for (const [n, size] of sizes.entries()) {
    await db.put('!actors!' + n, JSON.stringify({name: 'x'.repeat(size)}), {sync: true});
    console.log(fs.statSync(log).size);
  }
  await db.close();
})()
"""


class Database:
    """One actor in a table, and one in the log for each size."""

    def __init__(self, folder, sizes):
        command = [shutil.which("node"), "-e", WRITER, folder, json.dumps(sizes)]
        self.ends = list(map(int, subprocess.check_output(command, cwd=ROOT).split()))
        self.folder = folder
        (self.log,) = folder.glob("*.log")
        (self.manifest,) = folder.glob("MANIFEST-*")

    def count(self, file, content):
        """The actors that are read when the file has this content; None if damage is reported."""
        file.write_bytes(content)
        try:
            return len(list(read_leveldb(self.folder)))
        except ActorError as error:
            return None if "the database is damaged" in str(error) else error


def flipped(content, at, bits):
    return content[:at] + bytes([content[at] ^ bits]) + content[at + 1 :]


@pytest.fixture
def small(tmp_path):
    return Database(tmp_path / "actors", [1, 2, 3])


@pytest.fixture
def large(tmp_path):
    """The first record leaves too little of its block for a header; the third spans three."""
    database = Database(tmp_path / "actors", [BLOCK - 47, 5, 2 * BLOCK, 5])
    assert 0 < BLOCK - database.ends[0] < 7
    return database


def test_a_damaged_pack_fails(cli):
    """It holds 20 actors, of which only five come before the flipped byte."""
    shown = cli("show", CASES.parent / "faults" / "pack-damaged-log")
    assert (shown.code, "the database is damaged" in shown.err) == (2, True)


@pytest.mark.parametrize("part", ["log", "manifest"])
def test_every_flipped_byte_is_reported(small, part):
    """In a checksum, a length, a type or a payload, and in the last record too."""
    file = getattr(small, part)
    sound = file.read_bytes()
    for bits in (0xFF, 0x80, 0x04, 0x01):
        for at in range(len(sound)):
            assert small.count(file, flipped(sound, at, bits)) is None, (at, bits)


def test_flips_in_records_that_span_blocks_are_reported(large):
    """Each piece has a header of its own."""
    sound = large.log.read_bytes()
    for start in (0, BLOCK, large.ends[1], 2 * BLOCK, 3 * BLOCK, large.ends[2]):
        for at in range(start, start + 9):
            for bits in (0xFF, 0x10):
                assert large.count(large.log, flipped(sound, at, bits)) is None, (at, bits)


@pytest.mark.parametrize("filler", [b"", bytes(BLOCK)], ids=["dropped", "zeroed"])
def test_a_lost_block_is_reported(large, filler):
    """Every checksum that is left is right."""
    sound = large.log.read_bytes()
    assert large.count(large.log, sound[:BLOCK] + filler + sound[2 * BLOCK :]) is None


@pytest.mark.parametrize("reserved", [0, 1000])
def test_an_unfinished_record_is_no_damage(small, reserved):
    """Wherever the log ends, each finished record is read."""
    sound = small.log.read_bytes()
    for size in range(len(sound) + 1):
        finished = 1 + sum(end <= size for end in small.ends)
        assert small.count(small.log, sound[:size] + bytes(reserved)) == finished, size


def test_an_unfinished_record_may_span_blocks(large):
    """The log may also end between two of its pieces."""
    sound = large.log.read_bytes()
    for edge in (BLOCK, 2 * BLOCK, 3 * BLOCK, *large.ends):
        for size in range(edge - 8, edge + 9):
            finished = 1 + sum(end <= size for end in large.ends)
            assert large.count(large.log, sound[:size]) == finished, size


def test_a_cut_manifest_is_reported(small):
    """Without its last record the table would be forgotten."""
    sound = small.manifest.read_bytes()
    assert {small.count(small.manifest, sound[:size]) for size in range(len(sound))} == {None}


@pytest.mark.parametrize("pattern", ["*.log", "*.ldb", "MANIFEST-*", "CURRENT"])
def test_a_missing_file_is_reported(small, pattern):
    """What is left would look like a smaller pack."""
    next(small.folder.glob(pattern)).unlink()
    with pytest.raises(ActorError, match="the database is damaged"):
        list(read_leveldb(small.folder))


def test_a_published_pack_needs_no_log(small):
    """Authors leave out the empty log together with the lock."""
    for file in (small.log, small.folder / "LOCK"):
        file.unlink()
    assert len(list(read_leveldb(small.folder))) == 1


def test_a_leftover_log_does_not_count(small):
    """LevelDB no longer reads it."""
    assert small.count(small.folder / "000001.log", b"not a log at all") == 4
