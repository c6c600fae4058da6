import openpyxl
import pytest

from groundwork.errors import Error, TooLarge
from networks.core.spreadsheets import is_quick, read_cells, write_xlsx
from tests.support.spreadsheets import PNG, workbook_of_ones


@pytest.mark.parametrize("title", ["# Größe", "% Größe"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8", "cp1252", "utf-16"])
def test_a_first_character_does_not_upset_the_decoding(title, encoding):
    assert read_cells(f"{title}\ngroß;0,3\nklein;0,7".encode(encoding)) == [[title], ["groß", "0,3"], ["klein", "0,7"]]


def test_a_picture_is_not_called_empty():
    with pytest.raises(Error, match="It may be a picture"):
        read_cells(PNG)


def test_numbers_are_found_on_the_eleventh_sheet():
    notes = {f"Notes {n}": [["Nothing here"]] for n in range(10)}
    assert read_cells(write_xlsx(notes | {"Table": [["yes", 0.25]]})) == [["yes", "0.25"]]


@pytest.mark.parametrize("read", [is_quick, read_cells])
def test_a_workbook_of_too_many_cells_is_refused_without_being_parsed(read, monkeypatch):
    monkeypatch.delattr(openpyxl, "load_workbook")
    with pytest.raises(TooLarge, match="1,000,000 cells"):
        read(workbook_of_ones(1000, 1002))


def test_a_small_file_that_unpacks_to_many_cells_is_not_quick():
    assert is_quick(workbook_of_ones(10, 10))
    assert len(data := workbook_of_ones(300, 300)) < 10_000
    assert not is_quick(data)
