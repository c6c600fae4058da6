import io
import random
import zipfile
from contextlib import suppress
from dataclasses import replace

import openpyxl
import pytest

from groundwork import limits
from groundwork.errors import Error, TooLarge
from networks.core.network import Network
from networks.core.spreadsheets import Unit, read_cells, read_constraint, write_xlsx
from tests.networks.core.formats.samples import mutated
from tests.support.networks import node

CLINIC = Network.of(
    "clinic",
    [
        node("smoke", "yes no", [0.5, 0.5], title="Smoker"),
        node("lung", "yes no", [0.5, 0.5], title="Lung cancer"),
        node("bronc", "yes no", [0.5, 0.5]),
        replace(node("age", "bébé adult old", [0.2, 0.5, 0.3]), outcome_titles=("", "", "Over 65")),
        node("visits", "0 1 2", [0.2, 0.5, 0.3]),
    ],
)
JOINT = {"name": "R", "variables": ["smoke", "lung"], "table": pytest.approx([0.04, 0.26, 0.01, 0.69])}
CONDITIONAL = {"name": "R", "variables": ["lung"], "given": ["smoke"], "table": pytest.approx([0.12, 0.88, 0.01, 0.99])}


def read(sheet, **settled):
    return read_constraint(read_cells(sheet), CLINIC, "R", exact=True, **settled).constraint


def workbook(rows, number_format="General"):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for row in book.active.iter_rows():
        for cell in row:
            cell.number_format = number_format
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    "sheet",
    [
        "smoke,lung,p\nyes,yes,0.04\nyes,no,0.26\nno,yes,0.01\nno,no,0.69",
        "SMOKER;Lung Cancer;Anteil\r\nNO;No;0,69\r\nYes;yes;0,04\r\n\r\n;;\r\nno;YES;0,01\r\nyes;no;0,26\r\n",
        "Survey, 2024\n\nsmoke\tlung\tcount\nyes\tyes\t400\n\tno\t2,600\nno\tyes\t100\n\tno\t6,900\n"
        "Total\t\t10,000\nSource: a survey",
        "lung,smoke,p\nyes,yes,0.04\nno,yes,0.26\nyes,no,0.01\nno,no,0.69",
        "smoke;lung;p\nyes;yes;4,0%\nyes;no;26,0%\nno;yes;1,0%\nno;no;69,0%\n;;100%",
        "sep=;\nsmoke;lung;n\nyes;yes;400\nyes;no;2.600\nno;yes;100\nno;no;6.900",
        ",percent,smoke,lung,remark\n0,4,yes,yes,few\n1,26,yes,no,\n2,1,no,yes,\n3,69,no,no,",
        'smoke,lung,p\nyes,yes,"4,0 %"\nyes,no,26%\nno,yes,1 in 100\nno,no,69',
        "smoke \\ lung,yes,no,Total\nyes,8,52,60\nno,2,138,140\nTotal,10,190,200",
        ",lung,,\nsmoke,no,yes,All\nno,69%,1%,70%\nyes,26%,4%,30%\nAll,95%,5%,100%",
        "lung,yes,no\nsmoke,,\nyes,0.04,0.26\nno,0.01,0.69",
        "smoke,lung = yes,Lung cancer: no\nyes,0.04,0.26\nno,0.01,0.69",
        "Lung cancer among our patients\nsmoke,yes,no\nyes,0.04,0.26\nno,0.01,0.69",
        "\n\n,smoke,lung,p\n,yes,yes,0.04\n,yes,no,0.26\n,no,yes,0.01\n,no,no,0.69",
        workbook([["Title"], [], ["smoke/lung", "yes", "no"], ["yes", 0.04, 0.26], ["no", 0.01, 0.69]], "0.0%"),
        workbook([["smoke", "lung", "n"], ["yes", "yes", 4], ["yes", "no", 26], ["no", "yes", 1], ["no", "no", 69]]),
    ],
    ids=range(16),
)
def test_every_ordinary_form_of_a_joint_table_gives_the_same_constraint(sheet):
    assert read(sheet) == JOINT


@pytest.mark.parametrize(
    "sheet",
    [
        "Table 1\nsmoke,lung,,\n,yes,no,Total\nyes,4,26,30\nno,1,69,70\nTotal,5,95,100",
        ",,lung,,Total\n,,yes,no,\nsmoke,yes,4,26,30\n,no,1,69,70\nTotal,,5,95,100",
    ],
)
def test_whole_numbers_that_sum_to_100_may_be_a_case_control_study(sheet):
    with pytest.raises(Error, match="percentages, or counts of 100 cases"):
        read(sheet)
    assert read(sheet, unit=Unit.PERCENTAGES) == read(sheet, given=[]) == JOINT


@pytest.mark.parametrize(
    "sheet",
    [
        "smoke,lung,p\nyes,yes,0.12\nyes,no,0.88\nno,yes,0.01\nno,no,0.99",
        "smoke \\ lung,yes,no,total\nyes,12,88,100\nno,1,99,100\ntotal,5,95,100",
        "lung \\ smoke,yes,no\nyes,12%,1%\nno,88%,99%",
        "P(lung | smoke),yes,no,n\nyes,0.12,0.88,250\nno,0.01,0.99,700",
    ],
)
def test_a_table_is_conditional_on_whatever_its_rows_sum_to_one_for(sheet):
    assert read(sheet) == CONDITIONAL


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("sheet", ["age,p\nBÉBÉ,0.1\nadult,0.6\nover 65,0.3", "bébé,adult,old\n10,60,30"])
def test_accents_survive_each_encoding(sheet, encoding):
    assert read(sheet.encode(encoding)) == {"name": "R", "variables": ["age"], "table": [0.1, 0.6, 0.3]}


def test_outcomes_may_be_numbers():
    expected = {"name": "R", "variables": ["visits"], "given": ["smoke"], "table": [0.1, 0.2, 0.7, 0, 1, 0]}
    assert read("smoke,0,1,2\nyes,0.1,0.2,0.7\nno,0,1,0") == expected
    assert read("visits \\ smoke,yes,no\n0.0,0.1,0\n1.0,0.2,1\n2.0,0.7,0") == expected


def test_headings_may_span_columns():
    sheet = "smoke,yes,,no,\nlung,yes,no,yes,no\nbronc,,,,\nyes,1,2,3,4\nno,5,6,7,22"
    table = [n / 50 for n in (1, 5, 2, 6, 3, 7, 4, 22)]
    assert read(sheet) == {"name": "R", "variables": ["smoke", "lung", "bronc"], "table": table}


def test_the_caller_settles_what_the_sheet_leaves_open():
    assert read("smoke \\ lung,yes,no\nyes,6,44\nno,3,297", given=["smoke"]) == CONDITIONAL
    assert read(",yes,no\nyes,0.04,0.26\nno,0.01,0.69", nodes=["smoke", "lung"]) == JOINT
    assert read("smoke \\ lung,yes,no\nyes,10,90\nno,20,80", unit=Unit.COUNTS)["table"] == [0.05, 0.45, 0.1, 0.4]
    assert read("smoke \\ lung,yes,no\nyes,0.9,0.1\nno,0.1,0.9", given=["lung"])["variables"] == ["smoke"]


def test_an_empty_row_of_a_conditional_table_is_left_free():
    reading = read_constraint(read_cells("smoke \\ lung,yes,no\nyes,12,88\nno,,"), CLINIC, "R")
    assert reading.constraint["table"] == [0.12, 0.88, None, None]
    assert reading.notes == (
        "The numbers are in B2 to C3, with smoke down the rows, and lung across the columns.",
        "They were read as percentages, for the distribution of lung given smoke.",
        "Rows without numbers or cases are left free: 1 of 2.",
    )


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("smoke \\ lung,yes,no\nyes,0.3,\nno,0.01,0.69", "Cell C2: .* not a zero"),
        ("smoke \\ lung,yes,no\nyes,30,\nno,17,69", "Cell C2: .* not a zero"),
        ("smoke,lung,n\nyes,yes,4\nyes,no,26\nno,no,69", "no cell for smoke = no, lung = yes"),
        ("smoke,p\nyes,0.3\n\nnever,0.7", 'Cell A4: "smoke" has no outcome "never"'),
        ("smoke,p\noften,0.3\nnever,0.7", 'Cell A2: "smoke" has no outcome "often"'),
        ("smok,p\nyes,0.3\nno,0.7", 'Cell A1: .*Did you mean "smoke"'),
        ("colour,p\nred,0.3\nblue,0.7", 'Cell A1: "colour"'),
        ("smoke,colour,p\nyes,red,0.3\nyes,blue,0.2\nno,red,0.5", "Cell C3: C2 .* under B1 names no node"),
        ("smoke \\ lung,yes,noo\nyes,1,2\nno,3,4", 'Cell C1: "lung" has no outcome "noo"'),
        ("smoke,p\nyes,0.3\nno,lots", 'Cell B3: "lots" is not a number'),
        ("smoke,p\nyes,-0.3\nno,1.3", "Cell B2: .* negative"),
        ("smoke,p\nyes,0.3\nno,0.6", "Cell B2: .* sums to 0.9"),
        ("smoke,percent\nyes,30\nno,60", "Cell B2: .* sums to 90"),
        ("smoke \\ lung,yes,no\nyes,12,88\nno,1,89", "Cell B3: .* sums to 90"),
        ("smoke;seen\nyes;1,234\nno;56", 'Cell B2: "1,234" could mean'),
        ("smoke,yes,no\nyes,1,2\nno,3,4", 'Cell B1: "yes" could be an outcome of "lung" or "bronc"'),
        ("smoke \\ lung,yes,no\nyes,0.9,0.1\nno,0.1,0.9", "lung given smoke or smoke given lung"),
        ("smoke \\ lung,yes,no,total\nyes,8,52,66\nno,2,138,140", "Cell D2: This total"),
        ("smoke,count,percent\nyes,3,30\nno,7,70", "Cell B1: .* under C1"),
        ("smoke;count\nyes;1.220\nno;80", 'Cell B2: "1.220" could mean 1220'),
        ("smoke,count\nyes,180\nno,1,220", "Cell C3: .*holds a comma"),
        ("smoke \\ lung,yes,no\nyes,0,1,0,9\nno,0,2,0,8", "Cell D2: .*holds a comma"),
        ("age,n\n05-Jan,1\n10-Jun,2", 'Cell A2: "age" has no outcome "05-Jan".* Format the cell as text'),
        (workbook([["smoke \\ lung", "yes", "no"], ["yes", "=1/5", "=1-B2"], ["no", 0.3, 0.7]]), 'Cell B2: "=1/5"'),
        ("yes,0.3\nno,0.7", "Cell A1: .* headings"),
        ("\n\n", "empty"),
        (b"PK\x03\x04 not a workbook", "Save it as XLSX or CSV"),
    ],
)
def test_whatever_is_wrong_or_ambiguous_is_refused_by_its_cell(sheet, message):
    with pytest.raises(Error, match=message):
        read(sheet)


def test_a_cover_sheet_is_passed_over():
    data = write_xlsx({"About": [["Our survey"]], "Table": [["smoke", "p"], ["yes", 0.3], ["no", 0.7]]})
    assert read(data)["table"] == [0.3, 0.7]


def test_a_hidden_sheet_is_passed_over():
    tables = {title: [["smoke", "p"], ["yes", p], ["no", 1 - p]] for title, p in (("Old", 0.5), ("New", 0.25))}
    book = openpyxl.load_workbook(io.BytesIO(write_xlsx({"About": [["Our survey"]]} | tables)))
    book["Old"].sheet_state = "hidden"
    book.save(data := io.BytesIO())
    assert read(data.getvalue())["table"] == [0.25, 0.75]


def test_invisible_characters_from_a_web_page_are_ignored():
    assert read("smoke\u00a0;n\n\u200byes;1\u202f000\u200b\nno;3\u00a0000")["table"] == [0.25, 0.75]


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MIB)
    with zipfile.ZipFile(data := io.BytesIO(workbook([["a"]])), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2 * limits.MIB))
    with pytest.raises(TooLarge, match="Unpacked"):
        read_cells(data.getvalue())


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "SHEET_CELLS", 10)
    with pytest.raises(TooLarge, match="10 cells"):
        read_cells("a,1\n" * 6)


def test_a_mutated_sheet_gives_a_checked_constraint_or_a_refusal():
    rng = random.Random(0)
    sheets = [
        b"Title\nsmoke \\ lung;yes;no;Total\nyes;0,04;26%;0,3\nno;0,01;0,69;0,7",
        b"age,n\nold,4\nadult,7\nb\xe9b\xe9,1",
    ]
    tables = []
    for _ in range(500):
        with suppress(Error):
            tables.append(read(mutated(rng.choice(sheets), rng))["table"])
    assert 0 < len(tables) < 500
    assert all(sum(filter(None, table)) == pytest.approx(1) for table in tables)


def test_counts_keep_their_sums_in_the_networks_order_and_shares_have_none():
    def cases(sheet, **settled):
        return read_constraint(read_cells(sheet), CLINIC, "R", **settled).constraint.get("n")

    counts = "lung \\ smoke,no,yes\nyes,3,6\nno,297,44"
    assert (cases(counts), cases(counts, given=["smoke"]), cases(counts, fixed=["lung"])) == (350, [50, 300], [9, 341])
    assert cases("lung,share\nyes,20%\nno,80%") is None
