"""Lays out the configs that init writes. No comment holds a word of the user's or the service's."""

import textwrap
from collections.abc import Iterator, Sequence

from auditor.onboarding.init.checks import ProposedCheck
from auditor.onboarding.text import TARGET_NOTES, TOP, Tree, contract_lines, flow, noted
from auditor.settings.address import DEFAULT_ADDRESS


def config_text(
    name: str, holdout: Tree, target: Tree, contracts: Tree, checks: Sequence[ProposedCheck] = ()
) -> str:
    lines = [
        *TOP,
        "audits:",
        f"  {flow(name)}:",
        f"    holdout: {flow(holdout if len(holdout) > 1 else holdout['path'])}",
        "",
        "    target:",
        *(noted(f"      {key}: {flow(target[key])}", TARGET_NOTES.get(key)) for key in target),
        "",
        noted("    judge: auto", "Or match, exact, number, choice, regex, llm, python."),
        "",
        *_check_lines(checks),
        "    # Bound both: a bot can always be wrong less by declining more.",
        "    contracts:",
        *contract_lines(contracts),
        *(f"      {'# ' * (not c.has_contract)}{c.rate}: {flow({'max': c.bound})}" for c in checks),
        "",
        "    # For `auditor serve`. To be paged, add `notify` beside `audits`.",
        "    schedule: every 5m",
        noted("    sample: 100", "Queries in each scheduled run."),
    ]
    return "\n".join(lines) + "\n"


def _check_lines(checks: Sequence[ProposedCheck]) -> Iterator[str]:
    if checks:
        yield "    # To turn a check on, remove the # before it. Only its contract makes it page."
        is_any_on = any(check.is_on and check.settings for check in checks)
        yield "    checks:" if is_any_on else noted("    # checks:", "Remove this # too.")
    for check in checks:
        why = check.why if check.settings else f"{check.name}: {check.why}"
        yield from (f"      # {line}" for line in textwrap.wrap(why, 90))
        if check.settings:
            yield f"      {'# ' * (not check.is_on)}{flow(check.name)}: {flow(check.settings)}"
        yield ""


def live_config_text(block: str) -> str:
    lines = [
        *TOP,
        "# To be paged, add `notify`. To take traffic from other machines, set both of these:",
        f"# listen: 0.0.0.0:{DEFAULT_ADDRESS.port}",
        '# ingest: {token: "${INGEST_TOKEN}"}',
        "",
        "audits:",
        block,
    ]
    return "\n".join(lines) + "\n"


def live_block(name: str, service: str | None) -> str:
    """Write a live audit as it stands under `audits`."""
    own = f"service: {flow(service)}" if service else "# service: my-service"
    lines = [
        f"  {flow(name)}:",
        "    live:",
        noted(f"      {own}", "Only the traces with this service.name."),
        noted("      quiet_after: 1h", "Blind after so long with no traffic."),
        noted("      keep_text: 30d", "Then users' text goes. The counts stay."),
        noted("      mask: [email, card, phone]", "Hidden before anything is stored."),
        "",
        noted("    window: 24h", "The rates count one answer of each session."),
        "    contracts:",
        noted("      i_dont_know_rate: {max: 0.25}", "Declined queries."),
        noted("      error_rate: {max: 0.05}", "Errors that the service reports."),
        noted("      complaint_rate: {max: 0.02}", "Thumbs-down, if the service sends feedback."),
        noted("      # falsification_rate: {max: 0.1}", "Takes verdicts, or `auditor review`."),
    ]
    return "\n".join(lines)
