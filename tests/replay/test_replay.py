import asyncio

from aiohttp import web

from tests.support import counts, numbered, right

CONTRACT = {"falsification_rate": {"max": 0.05}}


def test_a_dead_target_is_blind_after_a_few_queries_in_one_line(project, dead_url):
    project.configure({"url": dead_url}, numbered(5000), contracts=CONTRACT)
    result = project.run("coverage")
    assert result.exit_code == 5
    assert len([line for line in result.output.splitlines() if "can't connect to" in line]) == 1
    assert len(project.export()) <= 16
    assert project.run("status", "--allow-undecided").exit_code == 5


def test_a_dead_target_is_blind_with_no_contract_too(project, dead_url):
    project.configure({"url": dead_url, "retries": 0}, numbered(2))
    assert project.run("coverage").exit_code == 5


def test_a_dead_target_breaches_a_contract_on_errors(project, dead_url):
    contracts = {"error_rate": {"max": 0.05, "min_queries": 50}}
    project.configure({"url": dead_url, "retries": 0}, numbered(5000), contracts=contracts)
    assert project.run("coverage").exit_code == 3


def test_a_target_that_never_replies_is_given_up_after_one_timeout(project, serve):
    server = serve(lambda _: asyncio.sleep(600))
    project.configure({"url": server.url, "timeout": "300ms"}, numbered(500))
    assert (project.standing()["exit"], len(project.export())) == (5, 8)


def test_a_wrong_answer_path_stops_the_run_early(project, serve):
    server = serve(right)
    project.configure({"url": server.url, "answer": "text"}, numbered(5000))
    assert "keys answer" in project.standing()["reason"]
    assert len(server.seen) < 100


def test_a_target_that_dies_late_is_blind_though_few_queries_failed(project, serve):
    server = serve(
        lambda seen: right(seen) if len(server.seen) < 1500 else web.Response(status=400)
    )
    project.configure({"url": server.url}, numbered(3000), contracts=CONTRACT)
    assert project.standing()["state"] == "blind"


def test_quick_errors_among_slow_answers_do_not_stop_a_run(project, serve):
    async def reply(seen):
        if seen.number % 6 == 0:
            return web.Response(status=400)
        await asyncio.sleep(0.5)
        return right(seen)

    project.configure(
        {"url": serve(reply).url, "concurrency": 300}, numbered(300), contracts=CONTRACT
    )
    standing = project.standing("coverage", "--seed", "1")
    assert (counts(standing, "error_rate"), standing["exit"]) == ((50, 300), 4)
    assert "Too many errors" in standing["reason"]


def test_a_reference_that_the_judge_cannot_use_is_refused_before_any_request(project, serve):
    server = serve(right)
    rows = [*numbered(2), {"id": "odd", "query": "Which?", "expected": "none at all"}]
    project.configure({"url": server.url}, rows, judge="number")
    assert "holdout.csv: query 3 (id odd)" in project.refusal()
    assert server.seen == []


def test_an_answer_that_was_cut_off_before_it_was_right_is_an_error(project, serve):
    answers = ["It is fact 0, and", "Well, it is", "It is"]
    server = serve(lambda seen: {"answer": answers[seen.number], "finish_reason": "length"})
    rows = [row | {"answerable": row["id"] != "q2"} for row in numbered(3)]
    project.configure({"url": server.url}, rows)
    verdicts = {trial["id"]: trial["verdict"] for trial in project.trials()}
    assert verdicts == {"q0": "correct", "q1": "error", "q2": "wrong"}
