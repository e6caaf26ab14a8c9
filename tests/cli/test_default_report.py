import re

from tests.support import numbered

STUDIES = re.compile(r"\bbits\b|canar|confidence|\breserve|memoriz", re.IGNORECASE)


def test_the_studies_stay_off_a_report_until_they_are_asked_for(project):
    rows = [row | {"said": row["expected"], "sure": 0.9} for row in numbered(80)]
    target = {"type": "recorded", "answer": "said", "confidence": "sure"}
    project.configure(target, rows, contracts={"falsification_rate": {"max": 0.05}})
    markdown, html = project.folder / "report.md", project.folder / "report.html"
    first = project.run("coverage", "--markdown", str(markdown), "--html", str(html)).stdout
    later = [project.run(command).stdout for command in ("coverage", "status", "check")]
    for report in (first, *later, markdown.read_text(), html.read_text()):
        assert "bot" in report
        assert not STUDIES.search(report)
    assert project.standing("status")["confidence"]["verdicts"] == 80
    assert "bits per verdict over 80 answers" in project.run("threshold", "bot").stdout
