"""Whatever bytes come in, the result is a valid network or a refusal that names a place."""

import gzip
import random
import re
import tracemalloc
from dataclasses import replace

import pytest

from groundwork import limits
from groundwork.errors import Error, TooLarge
from networks.core.formats import FORMATS, read_bytes, write_bytes
from networks.core.validation import checked
from tests.networks.core.formats.samples import annotated, content, mutated, oddly_named, read, umbrella
from tests.support.networks import garden


def outcome(data, format):
    """The valid network, or the refusal's message."""
    try:
        return checked(read_bytes(data, f"x.{format}").network)
    except Error as error:
        return str(error)


@pytest.mark.parametrize("format", FORMATS)
def test_a_mutated_file_gives_a_valid_network_or_a_refusal_with_its_line(format):
    rng = random.Random(format)
    files = [
        write_bytes(network, format) for network in (annotated(), oddly_named() if format == "bif" else umbrella())
    ]
    results = [outcome(mutated(rng.choice(files), rng), format) for _ in range(300)]
    refusals = [result for result in results if isinstance(result, str)]
    assert 0 < len(refusals) < len(results)
    assert format == "json" or all(re.match(r"Line \d+: ", refusal) for refusal in refusals)


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_that_is_cut_off_is_never_taken_for_a_whole_one(format):
    data = write_bytes(annotated(), format).rstrip(b";\n")
    for end in range(0, len(data), 3):
        result = outcome(data[:end], format)
        # BIF and NET have no closing mark, so a file that lacks just one block cannot be told from one left out.
        if not isinstance(result, str):
            assert format in ("bif", "net")
            assert data[:end].rstrip().endswith(b"}")
            assert sum(bool(len(node.unassessed_rows)) for node in result) == 1
            assert "cut off" in str(read_bytes(data[:end]).report)


@pytest.mark.parametrize(("format", "keyword"), [("bif", b"probability"), ("net", b"potential")])
def test_tables_that_an_author_leaves_out_are_not_taken_for_a_cut(format, keyword):
    declarations, *tables = write_bytes(annotated(), format).split(keyword)
    with pytest.raises(Error, match=r'^Line \d+: .*"wet" and "slippery", so it seems to be cut off'):
        read_bytes(keyword.join([declarations, *tables[:3]]))
    for blocks in (tables[2:], [*tables[:3], b" (wet) { }", b" (slippery) { }"]):
        network = read_bytes(keyword.join([declarations, *blocks])).network
        assert sum(bool(len(node.unassessed_rows)) for node in network) == 2


def declared_as(label, encoding, title):
    network = garden().with_nodes([replace(garden()["rain"], title=title)])
    return write_bytes(network, "xdsl").decode().replace("UTF-8", label).encode(encoding)


@pytest.mark.parametrize(
    ("label", "encoding", "title"),
    [("ISO-8859-1", "utf-8", "Deszcz ż"), ("ISO-8859-1", "cp1252", "“Été”"), ("GB2312", "gb2312", "Rain")],
)
def test_a_declared_encoding_that_changes_nothing_is_passed_over(label, encoding, title):
    assert read_bytes(declared_as(label, encoding, title)).network["rain"].title == title


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("windows-1250", "Mżawka"),
        ("windows-1251", "Дождь"),
        ("ISO-8859-15", "œ"),
        ("GB2312", "雨"),
        ("Shift_JIS", "雨"),
    ],
)
def test_names_in_another_declared_encoding_are_never_garbled(encoding, title):
    assert read_bytes(declared_as(encoding, encoding, title)).network["rain"].title == title


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encoding_line_ends_gzip_and_a_wrong_extension_change_nothing(format, encoding, line_end):
    data = write_bytes(annotated(), format).decode().replace("\n", line_end).encode(encoding)
    assert content(read_bytes(gzip.compress(data), "wrong.bif").network) == content(annotated())


def test_a_gzipped_file_must_be_whole_and_within_the_limit(monkeypatch):
    with pytest.raises(Error, match="cut off"):
        read_bytes(write_bytes(annotated(), "bif.gz")[:-4])
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MIB)
    with pytest.raises(TooLarge, match="1 MiB"):
        read_bytes(gzip.compress(b" " * (limits.MIB + 1)))


@pytest.mark.parametrize(
    "text", ["<BIF>" + "<a>" * 5000, "bnet n {" + "a {" * 5000, "net {" + "a {" * 5000, "[" * 50_000]
)
def test_deep_nesting_is_refused(text):
    with pytest.raises(TooLarge, match="100"):
        read(text)


def test_a_table_past_the_limit_is_refused_before_it_is_allocated():
    names = [f"n{i}" for i in range(30)]
    text = "".join(f"variable {name} {{ type discrete[2] {{x, y}}; }}\n" for name in names)
    tracemalloc.start()
    with pytest.raises(TooLarge, match=r'Line 31: The table of "n0" would have 1,073,741,824'):
        read(text + f"probability ({', '.join(names)}) {{ default 0.5 0.5; }}")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * limits.MIB
