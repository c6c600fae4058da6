import pytest

from groundwork.errors import Error
from networks.core.spreadsheets import read_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.2", 0.2),
        ("0,2", 0.2),
        (" .2 ", 0.2),
        ("0,125", 0.125),
        ("−3.5", -3.5),
        ("2E-05", 2e-5),
        ("1,5e-3", 0.0015),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\u00a0234", 1234),
        ("1'234'567", 1234567),
        ("1.234", 1.234),
        ("０.５", 0.5),
    ],
)
def test_a_bare_number_is_in_the_unit_that_the_caller_gives(text, value):
    assert read_number(text) == (value, False)
    assert read_number(text, per=100).value == pytest.approx(value / 100)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("20%", 0.2),
        ("7 %", 0.07),
        ("12,345%", 0.12345),
        ("5‰", 0.005),
        ("1 in 5", 0.2),
        ("1/5", 0.2),
        ("1 IN 10,000", 1e-4),
        ("1 in 10.000", 1e-4),
        ("1 in 10 000", 1e-4),
        ("3 out of 4", 0.75),
        ("1 in 2,5", 0.4),
        ("20 percent", 0.2),
    ],
)
def test_a_number_with_its_own_unit_ignores_the_callers(text, value):
    assert read_number(text) == read_number(text, per=100) == (value, True)


@pytest.mark.parametrize(
    "text", ["", "often", "nan", "inf", "1e999", "1/0", "1:5", "1_0", "10²", "1 2", "0.1.2", "1/2/2024"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(Error):
        read_number(text)


def test_a_comma_before_three_digits_needs_the_decimal_sign():
    with pytest.raises(Error, match=r"1234 or 1\.234"):
        read_number("1,234")
    assert read_number("1,234", decimal=",").value == 1.234
    assert read_number("1,234", decimal=".").value == 1234
