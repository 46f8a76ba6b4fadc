"""Reads the names that a shared library imports and exports, without loading it."""

import struct
from pathlib import Path
from typing import NamedTuple

_DYNAMIC_SYMBOLS = 11
_WEAK = 2
_FUNCTION = 2


class Symbol(NamedTuple):
    is_defined: bool
    is_weak: bool
    is_function: bool


def symbols(library: Path) -> dict[str, Symbol]:
    with library.open("rb") as file:

        def read(offset: int, size: int) -> bytes:
            file.seek(offset)
            return file.read(size)

        table, count = struct.unpack("<40xQ12xH2x", read(0, 64))
        sections = list(struct.iter_unpack("<4xI16xQQI20x", read(table, count * 64)))
        _, offset, size, link = next(section for section in sections if section[0] == _DYNAMIC_SYMBOLS)
        names = read(*sections[link][1:3])
        return {
            names[name : names.index(0, name)].decode(): Symbol(
                section != 0, info >> 4 == _WEAK, info & 15 == _FUNCTION
            )
            for name, info, section in struct.iter_unpack("<IBxH16x", read(offset, size))
        }
