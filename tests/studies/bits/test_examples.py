import json

import numpy as np
import pytest
from openpyxl import Workbook

from auditor.studies.bits.examples import LabelledFile, read_examples

PAIRS = [(n - 2.5, n % 2) for n in range(6)]
BODY = "".join(f"{x},{label}\n" for x, label in PAIRS)
RECORDS = [{"x": x, "label": label} for x, label in PAIRS]


@pytest.fixture
def read(tmp_path):
    def read(content, name="rows.csv", **choice):
        (tmp_path / name).write_text(content)
        return read_examples(LabelledFile(tmp_path / name, **choice))

    return read


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("\ufeffMy data\n\n X ,Label \r\n" + BODY.replace("-", "−"), {}),
        (",id,x,y\n" + "".join(f"{n},r{n},{x},{y}\n" for n, (x, y) in enumerate(PAIRS)), {}),
        ("x;kind\n" + BODY.translate({44: ";", 46: ","}), {"label": "Kind", "decimal_comma": True}),
        ("x,label,note\n" + BODY.replace("\n", ",hi\n"), {"features": ["X"]}),
        (json.dumps(RECORDS), {"name": "rows.json"}),
        ("\n".join(map(json.dumps, RECORDS)), {"name": "rows.jsonl"}),
    ],
)
def test_every_form_of_a_file_gives_the_same_examples(read, text, options):
    found = read(text, **options)
    assert found.features.tolist() == [[x] for x, _ in PAIRS]
    assert (found.labels.tolist(), found.notes) == ([label for _, label in PAIRS], [])


def test_a_workbook_gives_what_its_csv_does(bits, project):
    book = Workbook()
    for row in [("x", "label"), *PAIRS]:
        book.active.append(row)
    book.save(project.folder / "rows.xlsx")
    from_csv = bits("Frequencies", text="x,label\n" + BODY).stdout
    assert bits("Frequencies", text=None, name="rows.xlsx").stdout == from_csv != ""


def test_text_stays_text(read):
    found = read("text,label\n" + "007,01\nNA,1\nnull,NA\n" * 2, text="text")
    assert found.features.tolist() == ["007", "NA", "null"] * 2
    assert found.labels.tolist() == ["01", "1", "NA"] * 2


def test_a_column_with_a_texts_usual_name_is_the_feature(read):
    found = read("Question,x,label\n" + "".join(f"why {x},{x},{y}\n" for x, y in PAIRS))
    assert found.features.tolist() == [f"why {x}" for x, _ in PAIRS]


@pytest.mark.parametrize("other", ["A", "a.", "ａ"])
def test_another_spelling_of_a_label_is_noted(read, other):
    found = read("x,label\n" + "".join(f"{n},{['a', other][n % 2]}\n" for n in range(6)))
    assert found.notes == [f"Labels that look alike count as separate classes. | a, {other}"]


def test_what_could_mislead_is_noted(read):
    found = read("x,label\n1,a\n1,A\n,b\nTRUE,b\n3,\n4,b\n")
    np.testing.assert_array_equal(found.features[:, 0], [1, 1, np.nan, 1, 4])
    expected = ("classes. | a, A", "typo. | a, A", "label: 1", "NaN: 1", "features: 2")
    for note, said in zip(found.notes, expected, strict=True):
        assert said in note


@pytest.mark.parametrize(
    ("text", "flags", "said"),
    [
        ("", (), "has no rows"),
        ("x,label\n1,a\n2,b\n", (), "at least 5"),
        ("x,label\n" + "1,a\n" * 9, (), "one class only"),
        ("x,label\n" + "".join(f"1,{n}.5\n" for n in range(30)), (), "hardly classes"),
        ("x,kind\n" + BODY, (), "with --label. | The columns found are: x, kind."),
        ("x,label\n" + BODY, ("--feature", "z"), "no column `z`"),
        ("x,label\n" + BODY, ("--feature", "label"), "can't be a feature too"),
        ("id,label\n" + BODY, (), "no column to predict"),
        ("x,label,x\n" + BODY, (), "two columns are named `x`"),
        ("x,label\n" + BODY + "1.O,1\n", (), "row 8: `x` is not a number"),
        ("x,label\n" + BODY + "inf,1\n", (), "row 8: `x` is not a number"),
        ("x;label\n" + "1,5;a\n2,5;b\n" * 3, (), "--decimal-comma"),
        ("x,label\n" + BODY, ("--decimal-comma",), "row 2: `x` is not a number"),
        ("x,label,note\n" + BODY.replace("\n", ",hi\n"), (), "one column of text with --text"),
        ("x,label\n" + BODY, ("--sheet", "a"), "Remove --sheet"),
        ("x,label\n" + BODY, ("--encoding", "zz"), "--encoding: `zz` is not an encoding"),
        ("é,label\n" + BODY, ("--encoding", "ascii"), "set --encoding"),
        ("x,label\n" + BODY, ("--text", "x", "--feature", "x"), "Leave out"),
    ],
)
def test_bad_input_is_refused_with_what_is_needed(bits, text, flags, said):
    result = bits("Frequencies", *flags, text=text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr
