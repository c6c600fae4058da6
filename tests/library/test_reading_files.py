"""`bk.read` has no report, so it warns of what it had to guess."""

import warnings

import pytest

import bayeskeep as bk

BIF = "network x {{}} variable rain {{ type discrete [2] {{ {}, no }}; }} probability (rain) {{ table {}; }}"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("rain.bif", BIF.format("forté", "0.2, 0.8").encode("cp1252"), "Windows-1252"),
        ("rain.net", b'net {} node rain { states = ("y" "n"); } potential (rain) { data = (0.2 0.08); }', "0.2 0.08"),
    ],
)
def test_a_guess_is_warned_of(name, content, words, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.warns(UserWarning, match=words):
        bk.read(tmp_path / name)


def test_rounding_is_not(tmp_path):
    (tmp_path / "rain.bif").write_text(BIF.format("yes", "0.333, 0.666"))
    with warnings.catch_warnings(action="error"):
        assert bk.read(tmp_path / "rain.bif")["rain"].rows.sum() == pytest.approx(1)


def test_writing_warns_of_what_the_format_leaves_out(tmp_path):
    red = bk.plan(bk.example(), [{"op": "set_colour", "nodes": ["fever"], "colour": "red"}]).apply({})
    fitted = bk.integrate(red, [{"name": "Survey", "variables": ["season"], "table": [0.3, 0.7]}]).network
    with pytest.warns(UserWarning, match=r'BIF cannot hold colours \("fever"\). Only JSON holds constraints'):
        bk.write(fitted, tmp_path / "red.bif")
    with warnings.catch_warnings(action="error"):
        bk.write(fitted, tmp_path / "red.json")
        bk.write(bk.example(), tmp_path / "plain.xmlbif")
    with pytest.warns(UserWarning, match="^pyAgrum misreads GeNIe XDSL"):
        bk.write(red, tmp_path / "red.xdsl")
