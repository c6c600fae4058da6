"""Unpacking an uploaded file and decoding its bytes to text. Network files and CSV share this."""

import codecs
import gzip
import io
import re
import zlib
from typing import NamedTuple

from charset_normalizer import from_bytes

from groundwork import limits
from groundwork.errors import Error, TooLarge

_TRIED = ["utf_8", "utf_16", "cp1252", "latin_1"]
_ASSUMED = {"cp1252": "Windows-1252", "latin_1": "ISO-8859-1"}
# Tools declare Unicode or Latin-1 whatever they go on to write, so only another declaration tells anything.
_DECLARED = re.compile(
    rb"""\s*+<\?xml\s[^>]*?encoding\s*+=\s*+["'](?!(?:utf.?(?:8|16)\w*|(?:us-)?ascii|iso.?8859.1|latin.?1)["'])"""
    rb"([\w.:-]{1,40})",
    re.IGNORECASE,
)
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined")


class Decoded(NamedTuple):
    text: str
    """With `\\n` for every kind of line end."""
    note: str
    """Sentences for the user that name the encoding, if it had to be assumed."""


def unpacked(data: bytes) -> bytes:
    """The content of a file, whether or not it is gzipped."""
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.UNPACKED_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise Error("The gzipped file is damaged or cut off.") from None
    if len(data) > limits.UNPACKED_BYTES:
        raise TooLarge(f"Unpacked, the file is larger than the limit of {limits.UNPACKED_BYTES // limits.MIB} MiB.")
    return data


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode a file by the given encoding, or by its XML declaration, or else as Unicode or Windows-1252."""
    declared = _DECLARED.match(data[:1000])
    if stated := encoding or (declared and declared[1].decode()):
        text, assumed = _decoded_as(data, stated), None
    else:
        # Numbers do not look like language, so no sample is judged: the first encoding that fits every byte is taken.
        best = from_bytes(data, steps=1, chunk_size=0, cp_isolation=_TRIED, preemptive_behaviour=False).best()
        assert best is not None, "Any bytes are Latin-1."
        text, assumed = str(best), _ASSUMED.get(best.encoding)
    if "\0" in text[:32]:
        raise Error("Line 1: This is not a text file. It may be a picture, an archive or a program’s binary format.")
    note = (
        f"The file is not UTF-8, so it was read as {assumed}. If names look garbled, give its encoding and try again."
    )
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), note if assumed else "")


def text_of(data: bytes, encoding: str | None = None) -> str:
    return decode(data, encoding).text


def _decoded_as(data: bytes, encoding: str) -> str:
    try:
        if codecs.lookup(encoding).name not in _NOT_FOR_FILES:
            return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Error(f'Line {line}: This is not text in the encoding "{encoding}". Give the file’s own.') from None
    except (LookupError, ValueError):
        pass
    raise Error(f'Line 1: The encoding {encoding[:40]!r} is unknown. Give one such as "utf-8", "cp1251" or "gbk".')
