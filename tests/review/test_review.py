import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from auditor.review.sheet import _inert
from tests.daemons import Daemon
from tests.support import counts, numbered, right, wait_until, wrong_below

CONTRACT = {"falsification_rate": {"max": 0.15}}


class Sheet:
    """A quarter of 400 answers are judged wrong; half of those, and none of the rest, truly are."""

    def __init__(self, project, server):
        self.project, self.server, self.path = project, server, project.folder / "sheet.csv"

    def draw(self, size=100):
        self.path.unlink(missing_ok=True)
        result = self.project.run("review", "bot", "--out", str(self.path), "--sample", str(size))
        assert result.exit_code == 0, result.output
        with self.path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def marked(self, size=100):
        return [
            row | {"your_verdict": "wrong" if int(row["id"][1:]) < 50 else "correct"}
            for row in self.draw(size)
        ]

    def half_and_half(self):
        """All 100 that were judged wrong, and 100 of the rest."""
        rows = sorted(self.marked(400), key=lambda row: row["judge_verdict"], reverse=True)
        return rows[:200]

    def read(self, rows, *flags, encoding="utf-8", before="", **dialect):
        with self.path.open("w", encoding=encoding, errors="replace", newline="") as file:
            file.write(before)
            writer = csv.DictWriter(file, list(rows[0]), **dialect)
            writer.writeheader()
            writer.writerows(rows)
        return self.project.run("review", "bot", "--read", str(self.path), *flags)

    def review(self):
        return self.project.standing("status")["review"]


@pytest.fixture
def sheet(project, serve):
    server = serve(wrong_below(100))
    rows = [row | {"query": f"café\n{row['query']}"} for row in numbered(400)]
    project.configure({"url": server.url}, rows, contracts=CONTRACT)
    project.run("coverage")
    return Sheet(project, server)


def test_marks_correct_the_rate_in_status_and_in_the_metrics(sheet):
    assert sheet.review() is None
    assert "Stored 200 marks" in sheet.read(sheet.half_and_half()).stdout
    standing = sheet.project.standing("status")
    assert (standing["state"], counts(standing)) == ("undecided", (50, 400))
    corrected, review = standing["rates"]["falsification_rate"]["corrected"], standing["review"]
    assert (review["judged_wrong"], review["judged_not_wrong"]) == (
        {"k": 50, "n": 100},
        {"k": 0, "n": 100},
    )
    assert (corrected["rate"], review["agreement"]["rate"]) == (0.125, 0.875)
    assert corrected["interval"] == pytest.approx([0.096, 0.171], abs=0.003)
    assert "corrected" in (report := sheet.project.run("status").stdout) and "87.5%" in report
    sheet.project.run("pause", "bot", "--for", "1h")
    daemon = Daemon(sheet.project)
    # A scrape waits only 3 s for the first reading, which on a busy machine takes longer.
    assert wait_until(lambda: daemon.metric("corrected_ratio", rate="falsification_rate")) == 0.125
    assert daemon.metric("corrected_ratio", rate="correct_rate") == 0.875
    assert (
        daemon.metric("corrected_upper_ratio", rate="falsification_rate")
        == corrected["interval"][1]
    )
    assert daemon.metric("judge_agreement_ratio") == 0.875


def test_the_sample_is_from_both_sides_and_repeats_no_review(sheet):
    first = sheet.marked(160)
    sides = [row["judge_verdict"] for row in first]
    assert (60 < sides.count("wrong") < 100, len(set(sides[:20]))) == (True, 2)
    sheet.read(first)
    second = sheet.marked(1000)
    assert len(second) == len({row["id"] for row in first + second}) - 160 == 240
    sheet.read(second)
    assert "has been reviewed" in sheet.project.run("review", "bot").stderr


def test_a_seed_repeats_the_sample_and_no_file_is_overwritten(sheet):
    def draw(name):
        return sheet.project.run(
            "review", "bot", "--seed", "7", "--out", str(sheet.path.parent / name)
        )

    assert [draw(name).exit_code for name in ("a.csv", "b.csv", "a.csv")] == [0, 0, 2]
    a, b = (
        [row[1:] for row in csv.reader(io.StringIO((sheet.path.parent / name).read_text()))]
        for name in ("a.csv", "b.csv")
    )
    assert a == b


def test_reading_again_counts_once_and_a_changed_mark_replaces_the_old(sheet):
    rows = sheet.marked()
    sheet.read(rows)
    sheet.read([row | {"your_verdict": ""} for row in rows[:60]] + rows[60:] + rows[60:])
    wrong = sum(row["judge_verdict"] == "wrong" for row in rows)
    assert (sheet.review()["judged_wrong"]["n"], sheet.review()["verdicts"]) == (wrong, 100)
    sheet.read([row | {"your_verdict": "wrong"} for row in rows])
    assert sheet.review()["judged_not_wrong"] == {"k": 100 - wrong, "n": 100 - wrong}


def test_a_query_drawn_twice_counts_once(sheet):
    for rows in [sheet.marked(400), sheet.marked(400)]:
        sheet.read(rows)
    assert sheet.review()["judged_wrong"] == {"k": 50, "n": 100}


def test_marks_on_one_side_give_no_corrected_rate(sheet):
    result = sheet.read([row for row in sheet.marked() if row["judge_verdict"] == "wrong"])
    assert "answers each have 20 marks" in " ".join(result.stdout.split())
    assert sheet.project.standing("status")["rates"]["falsification_rate"]["corrected"] is None


def test_marks_outlast_a_new_pass_and_stay_in_force_through_a_regression(sheet):
    sheet.read(sheet.marked())
    before = sheet.project.standing("status")["contracts"]
    assert sheet.project.standing()["contracts"] == before
    sheet.server.reply = wrong_below(300)
    (contract,) = sheet.project.standing()["contracts"]
    assert (contract["corrected"], contract["state"]) == (True, "breached")
    assert contract["interval"][0] < 250 / 400 < contract["interval"][1]
    sheet.server.reply = wrong_below(100)
    assert sheet.project.standing()["contracts"] == before


def test_a_small_move_since_the_draw_stays_within_the_interval(sheet):
    sheet.read([row | {"your_verdict": "correct"} for row in sheet.draw(200)])
    sheet.server.reply = wrong_below(132)
    low, high = sheet.project.standing()["contracts"][0]["interval"]
    assert low < 32 / 400 < high


def test_a_sheet_may_be_read_after_the_judge_has_changed(sheet):
    rows = sheet.marked()
    sheet.project.configure({"url": sheet.server.url}, judge="exact")
    assert sheet.read(rows).exit_code == 0
    assert (sheet.review()["verdicts"], sheet.review()["judged_wrong"]["n"]) == (100, 100)


def test_the_file_may_be_saved_in_any_usual_way(sheet):
    rows = sheet.half_and_half()
    shouted = [
        {f" {name.upper().replace('_', ' ')}": f"{row[name].upper()} " for name in reversed(row)}
        | {"my notes": "x"}
        for row in rows
    ]
    ways = [
        lambda part: sheet.read(rows[part], encoding="cp1252", delimiter=";"),
        lambda part: sheet.read(
            rows[part], "--encoding", "utf-16", encoding="utf-16", delimiter="\t"
        ),
        lambda part: sheet.read(rows[part], encoding="utf-8-sig", before="Review,,\r\n,,\r\n"),
        lambda part: sheet.read(shouted[part], quoting=csv.QUOTE_ALL, lineterminator="\r"),
    ]
    for number, save in enumerate(ways):
        assert "Stored 40 marks" in save(slice(40 * number, 40 * number + 40)).output
    book = Workbook()
    for cells in [rows[0].keys(), *(row.values() for row in rows[160:])]:
        book.active.append(list(cells))
    book.save(path := sheet.path.with_suffix(".xlsx"))
    result = sheet.project.run("review", "bot", "--read", str(path), "--json")
    assert json.loads(result.stdout)["audits"][0]["review"]["judged_wrong"] == {"k": 50, "n": 100}


def test_an_ambiguous_file_is_refused_whole_naming_the_row(sheet):
    rows = sheet.marked(10)
    other = {"wrong": "correct", "correct": "wrong"}
    for row, message in [
        (rows[5] | {"your_verdict": "yes"}, "`yes` is not a verdict"),
        (rows[5] | {"your_verdict": "correct?"}, "is not a verdict"),
        (rows[5] | {"review_id": ""}, "not one that was drawn"),
        (rows[5] | {"review_id": "r000000000000"}, "not one that was drawn"),
        (rows[5] | {"judge_verdict": other[rows[5]["judge_verdict"]]}, "has changed"),
        (rows[1] | {"your_verdict": other[rows[1]["your_verdict"]]}, "row 3 "),
    ]:
        result = sheet.read([*rows[:5], row])
        assert result.exit_code == 2
        assert "sheet.csv, row 7 " in result.stderr and message in result.stderr
    assert "no row is marked" in sheet.read([rows[0] | {"your_verdict": ""}]).stderr
    assert "one column `your_verdict`" in sheet.read([rows[0] | {"Your Verdict": "x"}]).stderr
    assert "utf-16" in sheet.read(rows, encoding="utf-16").stderr.lower()
    assert sheet.review() is None


def test_with_nothing_judged_it_says_what_to_run(project, serve):
    project.configure({"url": serve(right).url}, numbered(3))
    result = project.run("review", "bot", "--out", str(project.folder / "r.csv"))
    assert (result.exit_code, "auditor coverage" in result.stderr) == (2, True)
    assert not (project.folder / "r.csv").exists()


def test_no_cell_of_the_file_is_a_formula(project, serve):
    texts = ["=1+1", "+1", "-1", "@SUM(1)", " \t=1", "\r=1", "＝1"]
    rows = [{"id": text, "query": f"{text} {n}", "expected": text} for n, text in enumerate(texts)]
    server = serve(lambda seen: {"answer": texts[seen.number]})
    project.configure({"url": server.url}, rows)
    project.run("coverage")
    cells = [cell for row in Sheet(project, server).draw() for cell in row.values()]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))]


@given(st.text('=+-@;\t\r\n "a\u00a0', max_size=12), st.sampled_from(",;\t"))
def test_nor_is_one_when_the_file_is_split_at_another_separator(text, separator):
    file = io.StringIO()
    csv.writer(file).writerow(["r1", _inert(text), "x"])
    for row in csv.reader(io.StringIO(file.getvalue(), newline=""), delimiter=separator):
        assert not [cell for cell in row if cell.strip().startswith(tuple("=+-@"))]


def test_the_sheet_shows_each_query_as_the_hold_out_now_words_it(project, serve):
    server = serve(lambda _: {"answer": "No."})
    row = {"id": "q0", "query": "Wher?", "expected": ["Oslo", "Christiania"]}
    target = {"url": server.url, "body": {"ticket": "{{id}}"}}
    project.configure(target, [row], holdout="holdout.jsonl")
    project.run("coverage")
    edited = {"query": "Where?", "expected": ["Christiania", "Oslo"]}
    project.write_holdout([row | edited], "holdout.jsonl")
    (drawn,) = Sheet(project, server).draw()
    assert (drawn["query"], drawn["expected"]) == ("Where?", "Christiania | Oslo")
