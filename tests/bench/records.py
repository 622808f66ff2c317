"""Writes event records, with no library."""

import struct

CRC32C_POLYNOMIAL = 0x82F63B78


def table_entry(byte: int) -> int:
    for _ in range(8):
        byte = (byte >> 1) ^ (CRC32C_POLYNOMIAL if byte & 1 else 0)
    return byte


TABLE = [table_entry(byte) for byte in range(256)]


def checksummed(data: bytes) -> bytes:
    crc = 0xFFFFFFFF
    for byte in data:
        crc = TABLE[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    crc ^= 0xFFFFFFFF
    return data + struct.pack("<I", (((crc >> 15) | (crc << 17)) + 0xA282EAD8) & 0xFFFFFFFF)


def varint(number: int) -> bytes:
    digits = bytearray()
    while number > 0x7F:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes(digits) + bytes([number])


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def record(event: bytes) -> bytes:
    return checksummed(struct.pack("<Q", len(event))) + checksummed(event)


def summary(step: int, value: bytes, time: float | None = None) -> bytes:
    """`time` is in seconds from a fixed day. By default it is the step."""
    wall_time = struct.pack("<d", 1.7e9 + (step if time is None else time))
    return record(b"\x09" + wall_time + field(2, step % 2**64) + field(5, field(1, value)))


def scalar(step: int, value: float, tag: bytes = b"loss", time: float | None = None) -> bytes:
    return summary(step, field(1, tag) + b"\x15" + struct.pack("<f", value), time)


def tensor(plugin: bytes, dtype: int, shape: list[int], content: bytes) -> bytes:
    """Under the tag "t". `content` is fields of a TensorProto."""
    dimensions = b"".join(field(2, field(1, size)) for size in shape)
    encoded = field(1, dtype) + field(2, dimensions) + content
    return summary(0, field(1, b"t") + field(8, encoded) + field(9, field(1, field(1, plugin))))
