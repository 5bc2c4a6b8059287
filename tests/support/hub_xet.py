"""The receiving end of Xet, by which the Hub's client uploads data files unless told not to.

Chunks arrive in bundles ("xorbs"). A "shard" then lists the runs of chunks that make each file.
"""

import struct

import pyarrow

_RECORD = 48
_END_OF_FILES = b"\xff" * 32
_HAS_PROOFS, _HAS_CHECKSUM = 1 << 31, 1 << 30
_STORED, _LZ4, _GROUPED_LZ4 = range(3)


class XetStore:
    def __init__(self):
        self._bundles = {}

    def add_bundle(self, name, data):
        chunks, at = [], 0
        while at < len(data) and data[at] == 0:
            packed, size = (int.from_bytes(data[at + n : at + n + 3], "little") for n in (1, 5))
            chunks.append(_unpacked(data[at + 8 : at + 8 + packed], data[at + 4], size))
            at += 8 + packed
        self._bundles[name] = chunks

    def files_in(self, shard):
        records = (shard[at : at + _RECORD] for at in range(_RECORD, len(shard), _RECORD))
        while not (head := next(records)).startswith(_END_OF_FILES):
            flags, count = struct.unpack_from("<II", head, 32)
            yield b"".join(self._run(next(records)) for _ in range(count))
            for _ in range(count * bool(flags & _HAS_PROOFS) + bool(flags & _HAS_CHECKSUM)):
                next(records)

    def _run(self, record):
        name = "".join(f"{word:016x}" for word in struct.unpack_from("<4Q", record))
        first, end = struct.unpack_from("<II", record, 40)
        return b"".join(self._bundles[name][first:end])


def _unpacked(data, scheme, size):
    if scheme == _STORED:
        return data
    plain = pyarrow.decompress(data, size, codec="lz4", asbytes=True)
    if scheme == _LZ4:
        return plain
    # Every fourth byte was grouped together.
    chunk, at = bytearray(size), 0
    for offset in range(4):
        length = len(range(offset, size, 4))
        chunk[offset::4] = plain[at : at + length]
        at += length
    return bytes(chunk)
