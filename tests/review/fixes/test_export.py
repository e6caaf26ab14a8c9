"""What an exported file keeps of the original."""

import codecs
import io

import pytest
from openpyxl import load_workbook

from auditor.errors import InputError
from tests.holdout.workbooks import edited, workbook


def test_a_table_keeps_its_mark_delimiter_line_ends_and_untouched_lines(desk):
    desk.configure(
        '\ufeffTitle\r\nid;query;expected;x\r\n"a"; A? ;1;"é"\r\n\r\n'
        'b;"B\r\n?";2\r\nc;C?;3;y\r\nd;D?;4'
    )
    desk.flag("b"), desk.accept("c", "=SUM(A1); +2")

    assert desk.export().decode() == (
        '\ufeffTitle\r\nid;query;expected;x;also_accepted\r\n"a"; A? ;1;"é"\r\n\r\n'
        'c;C?;3;y;"[""\\u003dSUM(A1); \\u002b2""]"\r\nd;D?;4'
    )


@pytest.mark.parametrize("mark", [codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE])
def test_utf_16_keeps_its_byte_order(desk, mark):
    encoding = "utf-16-le" if mark == codecs.BOM_UTF16_LE else "utf-16-be"
    holdout = {"path": "h.txt", "encoding": "utf-16"}
    desk.configure(mark + "id\tquery\na\tA?\nb\tB?\n".encode(encoding), holdout)
    desk.flag("b")
    assert desk.export() == mark + "id\tquery\na\tA?\n".encode(encoding)


def test_json_keeps_its_layout_and_the_digits_of_its_numbers(desk):
    rows = [f'  {{"id": "{n}", "query": "\\u00e9{n}", "expected": 2.50}}' for n in "abc"]
    desk.configure("[\n" + ",\n".join(rows) + "\n]\n", "h.json")
    desk.flag("a"), desk.accept("c", "five")

    accepted = rows[2].replace("}", ', "also_accepted": ["five"]}')
    assert desk.export().decode() == f"[\n{rows[1]},\n{accepted}\n]\n"


def test_a_workbook_keeps_its_other_sheets_formulas_formats_and_headings(desk):
    rows = [
        ["id", "topic", "query", "expected", "length"],
        ["Returns"],
        ["a", "t", "A?", 0.125, "=LEN(C3)"],
        ["b", None, "B?", "=1+1", "=LEN(C4)"],
        ["c", None, "C?", 0.5],
    ]
    book = workbook(rows, merge=["A2:E2", "B3:B5"], formats={"D5": "0%"}, others={"More": [["z"]]})
    book = edited(book, r"<f>1\+1</f><v ?/?>(</v>)?", "<f>1+1</f><v>2</v>")
    desk.configure(book, "h.xlsx", {"topic": "{{topic}}"})
    desk.flag("a"), desk.accept("c", "=half"), desk.add("=NOW()", "+1", columns={"topic": "u"})

    saved = load_workbook(io.BytesIO(desk.put_in_place()))

    assert saved["More"]["A1"].value == "z"
    assert [cell.value for cell in saved["Main"][4]][:5] == ["b", "t", "B?", 2, "=LEN(C4)"]
    assert [(each.text, each.references) for each in desk.audit.holdout] == [
        ("B?", ("2",)),
        ("C?", ("50%", "=half")),
        ("=NOW()", ("+1",)),
    ]


def test_a_person_may_write_also_accepted_and_a_target_never_sees_it(desk):
    desk.configure('id,query,expected,Also accepted\na,A?,1,one|two\nb,B?,,"[2, ""two""]"\n')
    desk.accept("a", "uno")
    desk.put_in_place()
    assert [q.references for q in desk.audit.holdout] == [("1", "one|two", "uno"), ("2", "two")]

    with pytest.raises(InputError, match="is the reference"):
        desk.configure(body={"hint": "{{also_accepted}}"})
    with pytest.raises(InputError, match=r"csv:2: `also_accepted` is not JSON"):
        desk.configure("query,also_accepted\nA?,[one]\n")
