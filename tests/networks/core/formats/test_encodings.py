import pytest
from click.testing import CliRunner

import bayeskeep as bk
from bayeskeep.cli import main
from networks.core.formats import read_bytes
from networks.core.formats.text import text_of
from tests.networks.core.formats.samples import ORDINARY, PNG


@pytest.mark.parametrize(("name", "notes"), [("comment_first_cp1252.net", 1), ("comment_first_bom.net", 0)])
def test_a_file_may_begin_with_a_comment(name, notes):
    reading = bk.read_with_report(ORDINARY / name)
    assert reading.network["size"].outcomes == ("groß", "klein")
    assert len(reading.report) == notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_first_character_decides_nothing(encoding):
    for first in [*map(chr, range(32, 127)), *"\t\né€“"]:
        assert text_of(f"{first}Größe;0,5".encode(encoding)) == f"{first}Größe;0,5"


def test_xml_is_decoded_by_its_declaration():
    reading = bk.read_with_report(ORDINARY / "declared_1251.xdsl")
    assert reading.network["a"].title == "Погода"
    assert not reading.report


def test_a_byte_order_mark_or_a_given_encoding_comes_before_the_declaration():
    text = (ORDINARY / "declared_1251.xdsl").read_text("cp1251")
    assert read_bytes(text.encode("utf-8-sig")).network["a"].title == "Погода"
    assert read_bytes(text.encode("koi8-r"), encoding="koi8-r").network["a"].title == "Погода"


def test_the_report_names_an_assumed_encoding_and_another_can_be_given():
    (note,) = bk.read_with_report(ORDINARY / "gbk.bif").report
    assert "read as Windows-1252" in note.message
    reading = bk.read_with_report(ORDINARY / "gbk.bif", encoding="gbk")
    assert not reading.report
    assert bk.query(bk.read(ORDINARY / "gbk.bif", encoding="gbk"))["wet"]["有"] == pytest.approx(0.41)


def test_the_command_line_takes_an_encoding(tmp_path):
    arguments = ["convert", str(ORDINARY / "gbk.bif"), str(tmp_path / "out.json")]
    assert "Windows-1252" in CliRunner().invoke(main, arguments).stdout
    CliRunner().invoke(main, [*arguments, "--encoding", "gbk"], catch_exceptions=False)
    assert bk.read(tmp_path / "out.json")["降雨"].outcomes == ("有", "无")


def test_a_refusal_that_the_assumed_encoding_may_have_caused_names_it():
    text = 'net {} node a { states = ("可能" "否"); }'  # in Shift JIS, the second byte of 能 is a backslash
    with pytest.raises(bk.Error, match="read as Windows-1252"):
        read_bytes(text.encode("cp932"))
    assert read_bytes(text.encode("cp932"), encoding="cp932").network["a"].outcomes == ("可能", "否")


@pytest.mark.parametrize(
    ("encoding", "message"),
    [
        ("utf-8", 'Line 2: This is not text in the encoding "utf-8"'),
        *((name, "is unknown") for name in ("klingon", "hex", "punycode", "a\0")),
    ],
)
def test_a_wrong_encoding_is_refused(encoding, message):
    with pytest.raises(bk.Error, match=message):
        bk.read(ORDINARY / "gbk.bif", encoding=encoding)


def test_a_picture_is_not_called_empty():
    with pytest.raises(bk.Error, match="not a text file"):
        read_bytes(PNG, "graph.png")


def test_the_command_lines_encoding_serves_a_csv_of_constraints_too(tmp_path):
    (tmp_path / "survey.csv").write_bytes("降雨,probability\n有,0.6\n无,0.4\n".encode("gbk"))
    files = [str(ORDINARY / "gbk.bif"), str(tmp_path / "survey.csv"), "-o", str(tmp_path / "out.json")]
    CliRunner().invoke(main, ["integrate", *files, "--encoding", "gbk"], catch_exceptions=False)
    assert bk.query(bk.read(tmp_path / "out.json"))["降雨"]["有"] == pytest.approx(0.6, abs=1e-5)


def test_a_returned_file_takes_an_encoding_in_python():
    network = bk.read(ORDINARY / "gbk.bif", encoding="gbk")
    assert bk.edits_in(ORDINARY / "gbk.bif", network, encoding="gbk") == []
