import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np

from networks.core.origins import numbered, origins_of, packed, unpacked, versions_of

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_every_origin_survives_packing_with_any_version():
    origins = np.arange(256, dtype=np.uint32)
    for version in (0, 1, 1000, 2**24 - 1):
        back = unpacked(packed(numbered(origins, version)), 9)
        assert origins_of(back).tolist() == list(range(256))
        assert set(versions_of(back).tolist()) == {version or 9}


def test_the_released_stamps_keep_their_meaning_and_their_bytes():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(gzip.decompress((FIXTURES / "0.1.0.sql.gz").read_bytes()).decode())
        tables = [np.frombuffer(blob, "<u4") for (blob,) in database.execute("SELECT origins FROM networks_cpt")]
    assert len(tables) > 5
    for stored in [*tables, np.array([12 * 8 + 6, 100_000 * 8 + 1, 3], "<u4")]:
        assert origins_of(unpacked(stored, 0)).tolist() == (stored % 8).tolist()
        assert versions_of(unpacked(stored, 0)).tolist() == (stored // 8).tolist()
        assert packed(unpacked(stored, 0)).tobytes() == stored.tobytes()
