from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.errors import InputError
from auditor.holdout import Needs, place, read_table, sheet
from auditor.holdout import workbook as reader
from auditor.holdout.cells import show_cell
from tests.holdout.workbooks import edited, workbook

HEADER = ["id", "question", "answer"]
ROWS = [HEADER, [1, "Where?", "Oslo"], [2, "How many?", 7.0]]
CLEAN = "id,question,answer\n1,Where?,Oslo\n2,How many?,7\n"
FORMULA = workbook([*ROWS[:2], [2, "How many?", "=3+4"]])
RESULT = r"(?<=</f>)<v ?/>|(?<=</f>)<v></v>"
MOMENT = datetime.combine(date(1972, 12, 4), time(15, 6, 9))

SAVED_OTHERWISE = {
    "plain": workbook(ROWS),
    "title": workbook([["Questions, 2026"], [], *ROWS], merge=["A1:C1"]),
    "indented": workbook([[None, None, *row] for row in ROWS]),
    "blank rows": workbook([HEADER, [], ROWS[1], [" ", "", None], ROWS[2], []]),
    "header's case": workbook([["ID", "Question ", "ANSWER"], *ROWS[1:]]),
    "header of two rows": workbook(
        [[*HEADER, "Review"], [None, None, None, "by"], *ROWS[1:]],
        merge=["A1:A2", "B1:B2", "C1:C2"],
    ),
    "heading": workbook([*ROWS[:2], ["Numbers"], ROWS[2]], merge=["A3:C3"]),
    "notes and a hidden sheet": workbook(ROWS, others={"Notes": [["Hi", "all"]], "Old": ROWS[:2]}),
    "after a cover": workbook([["Read me"]], others={"Data": ROWS}),
    "faults in unused cells": workbook([[*HEADER, "x"], [*ROWS[1], "#REF!"], [*ROWS[2], "=A1"]]),
    "stated too small": edited(workbook(ROWS), 'ref="A1:C3"', 'ref="A1"'),
    "stated too large": edited(workbook(ROWS), 'ref="A1:C3"', 'ref="B2:XFD1048576"'),
    "styled to the edge": workbook(ROWS, formats={"XFD1048576": "0.0"}),
    "no addresses": edited(workbook(ROWS), r' r="\w+"', ""),
    "formula": edited(FORMULA, RESULT, "<v>7</v>"),
}


@pytest.mark.parametrize("how", SAVED_OTHERWISE)
def test_a_workbook_as_people_save_it_gives_the_same_queries(load, how):
    assert load(SAVED_OTHERWISE[how], "H.XLSX") == load(CLEAN)


def test_a_sheet_is_chosen_by_name_even_if_hidden(load):
    content = workbook(ROWS[:2], others={"Old": ROWS})
    assert load(content, "h.xlsx", sheet="old") == load(CLEAN)


def test_a_merged_cell_belongs_to_each_of_its_rows_but_not_its_columns(load):
    rows = [["topic", "query", "answer"], ["Tax", "a", "x"], [None, "b"], [None, "c", "z"]]
    content = workbook(rows, merge=["A2:A3", "B3:C3"])
    queries = load(content, "h.xlsx", Needs(slices=["topic"])).queries
    assert [(q.slices[0].value, q.references) for q in queries] == [
        ("Tax", ("x",)),
        ("Tax", ()),
        ("(blank)", ("z",)),
    ]


def test_a_formula_may_give_zero_or_nothing(load):
    zero = edited(FORMULA, RESULT, "<v>0</v>")
    computed = edited(zero, ' fullCalcOnLoad="1"', "", "xl/workbook.xml")
    assert load(computed, "h.xlsx").queries[1].references == ("0",)
    (warning,) = load(edited(FORMULA, 'r="C3"', 'r="C3" t="str"'), "h.xlsx").warnings
    assert "no reference" in warning and "1 in all, the first at sheet `Main`, row 3" in warning


SHOWN = [
    ("007", "General", "007"),
    ("NA", "General", "NA"),
    ("null", "@", "null"),
    ("a_x000D_\nb _x0041_", "General", "a\nb _x0041_"),
    (0, "General", "0"),
    (False, "General", "FALSE"),
    (0.1 + 0.2, "General", "0.3"),
    (1e-7, "General", "0.0000001"),
    (12345678901234, "General", "12345678901234"),
    (7, "000", "007"),
    (5, "0,000", "0,005"),
    (2.5, "0.00", "2.50"),
    (2.5, "0", "3"),
    (1.005, "0.00", "1.01"),
    (-0.001, "0.0", "0.0"),
    (1.5, "0.0##", "1.5"),
    (0.125, "0.0%", "12.5%"),
    (-1234.5, '"$"#,##0.00', "-$1,234.50"),
    (-1234, "#,##0_);[Red](#,##0)", "-1,234"),
    (19.9, "#,##0.00\\ [$€-407]", "19.90 €"),
    (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "0"),
    (30, '0 "days"', "30 days"),
    (2_500_000, '0.0,,"M"', "2.5M"),
    (5550123, "000-0000", "555-0123"),
    (99999, "0.00E+00", "1.00E+05"),
    (1.5, "# ?/?", "1 1/2"),
    (MOMENT, "mm-dd-yy", "1972-12-04"),
    (MOMENT, "[$-407]d. mmmm yyyy", "1972-12-04"),
    (MOMENT, "[$-409]mmmm\\ d\\,\\ yyyy;@", "December 4, 1972"),
    (MOMENT, "dd/mm/yyyy hh:mm:ss", "04/12/1972 15:06:09"),
    (MOMENT.time(), "h:mm AM/PM", "3:06 PM"),
    (timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    (timedelta(seconds=69.58), "mm:ss.00", "01:09.58"),
]


def test_a_cell_is_read_as_a_person_sees_it(load):
    rows = [["query", "answer"], *([f"q{n}", value] for n, (value, _, _) in enumerate(SHOWN))]
    formats = {f"B{n}": code for n, (_, code, _) in enumerate(SHOWN, 2)}
    queries = load(workbook(rows, formats=formats), "h.xlsx").queries
    assert [q.references for q in queries] == [(shown,) for _, _, shown in SHOWN]


@given(st.integers(-(10**14), 10**14))
def test_an_amount_of_cents_is_shown_exactly(cents):
    assert show_cell(cents / 100, "#,##0.00") == f"{Decimal(cents) / 100:,.2f}"
    assert Decimal(show_cell(cents / 100, "General")) == Decimal(cents) / 100


@given(
    st.floats(allow_nan=False) | st.datetimes() | st.times(),
    st.text('0#?.,%/E+-;"\\[]$_* ymdhs@', max_size=12),
)
def test_no_format_code_is_fatal(value, code):
    assert isinstance(show_cell(value, code), str)


FAULTY = {
    "sheet `Main`, row 3: C3 holds a formula that was saved without its result": FORMULA,
    "C3 holds a formula": edited(FORMULA, RESULT, "<v>0</v>"),
    "row 4: C4 shows the error #N/A": workbook([*ROWS, [3, "q", "#N/A"]]),
    "row 4: more filled cells": workbook([*ROWS, [3, "q", "a", "stray"]]),
    "row 4: the query is blank": workbook([*ROWS, [3, None, "a"]]),
    "need references.*found are: query, expcted": workbook([["query", "expcted"], ["a", "b"]]),
    "no query column.*frage, antwort": workbook([["Title"], ["frage", "antwort"], ["a", "b"]]),
    "`Main`, `New` could each.*holdout.sheet": workbook(ROWS, others={"New": ROWS}),
    r"holdout.sheet`: `Main`, `Old` \(hidden\)": workbook([], others={"Old": ROWS}),
    "holds no queries": workbook([]),
    "limits of 1,000 columns": edited(workbook(ROWS), 'r="C3"', 'r="XFD3"'),
    "5,000,000 cells": edited(workbook([*ROWS, range(99)]), '<row r="4"', '<row r="90000"'),
    "limit of 1,000,000 rows": edited(workbook(ROWS), '<row r="3"', '<row r="1048576"'),
    "has a password, or is an old .xls": b"\xd0\xcf\x11\xe0" + bytes(600),
    "damaged, or not a workbook": workbook(ROWS)[:-100],
    "not a workbook. Open it": CLEAN,
    "damaged": edited(workbook(ROWS), "</sheetData>", ""),
}


@pytest.mark.parametrize("message", FAULTY)
def test_a_bad_workbook_is_refused_with_its_place_and_a_remedy(load, message):
    with pytest.raises(InputError, match=message):
        load(FAULTY[message], "h.xlsx")


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("h.xlsx", {"sheet": "Mian"}, "no sheet `Mian`.*one of `Main`"),
        ("h.xlsx", {"records": "data"}, "Remove `holdout.records`"),
        ("h.csv", {"sheet": "Main"}, "Remove `holdout.sheet`"),
        ("h.ods", {}, "Save it as .xlsx or .csv"),
        ("h.xls", {}, "Save it as .xlsx or .csv"),
    ],
)
def test_settings_that_do_not_fit_the_file_are_refused(load, name, settings, message):
    with pytest.raises(InputError, match=message):
        load(workbook(ROWS), name, **settings)


def test_a_small_file_that_inflates_is_refused(load, monkeypatch):
    monkeypatch.setattr(reader, "MAX_UNPACKED_MIB", 1)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MiB"):
        load(edited(workbook(ROWS), "<sheetData>", "<sheetData>" + " " * 2**20), "h.xlsx")
    monkeypatch.setattr(sheet, "MAX_FILE_MIB", 1)
    rows = [HEADER, [1, "x" * 30_000, "a"], *([n] for n in range(40))]
    with pytest.raises(InputError, match="its text is past the limit of 1 MiB"):
        load(workbook(rows, merge=["B2:B42"]), "h.xlsx")


def test_a_marked_sheet_may_be_a_workbook(tmp_path):
    (path := tmp_path / "marked.xlsx").write_bytes(SAVED_OTHERWISE["title"])
    _, last = read_table(path, ["Question"])
    assert (last.cells, last.number) == (["2", "How many?", "7"], 5)
    assert place(path, last) == f"{path}, sheet `Main`, row 5"
