import pytest

from auditor.errors import InputError
from auditor.holdout import place, read_table


def test_a_row_is_named_as_a_spreadsheet_numbers_it(tmp_path):
    path = tmp_path / "marked.csv"
    path.write_bytes(b'"A\ntitle"\nKey;Mark\n"a\nb";caf\xe9\n\nc;no\nd;no;stray\n')
    rows = read_table(path, ["KEY", "mark"], errors="replace")
    first, second = next(rows), next(rows)
    assert (first.columns, first.cells) == (("Key", "Mark"), ["a\nb", "caf\ufffd"])
    assert place(path, second) == f"{path}, row 5 (line 7)"
    with pytest.raises(InputError, match=r"marked\.csv, row 6 \(line 8\): more filled"):
        next(rows)
