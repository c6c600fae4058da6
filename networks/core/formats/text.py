"""From a file's bytes to its text."""

import gzip
import io
import zlib

from charset_normalizer import from_bytes

from groundwork import limits
from groundwork.errors import Error, TooLarge

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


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


def text_of(data: bytes) -> str:
    """The text, with `\\n` for every kind of line end."""
    # Tables of numbers do not look like language, so the first encoding that fits is taken, without sampling.
    best = from_bytes(
        data, steps=1, chunk_size=1, threshold=1, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    return str(best or "").replace("\r\n", "\n").replace("\r", "\n")
