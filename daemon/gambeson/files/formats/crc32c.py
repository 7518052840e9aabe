"""LevelDB's checksum in plain Python, for computers that cannot have the faster google-crc32c."""

_POLYNOMIAL = 0x82F63B78
_ALL_BITS = 0xFFFFFFFF


def _remainder(value: int) -> int:
    for _ in range(8):
        value = value >> 1 ^ (_POLYNOMIAL if value & 1 else 0)
    return value


_TABLE = [_remainder(byte) for byte in range(256)]


def extend(crc: int, chunk: bytes) -> int:
    """Returns the checksum of the bytes that gave `crc`, followed by `chunk`."""
    crc ^= _ALL_BITS
    for byte in chunk:
        crc = _TABLE[(crc ^ byte) & 0xFF] ^ crc >> 8
    return crc ^ _ALL_BITS
