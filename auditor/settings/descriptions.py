"""Says what each key and placeholder means, for editors and for docs/reference/config.md.

They are kept apart from the settings, as a run needs none. The schema adds each key's default,
so a description ends with `Default: ...` only where the settings don't hold it.
"""

from auditor.settings.template import HISTORY, UUID

# Under the key, or under `Section.key` where it means something else there.
_DESCRIPTIONS = {
    "audits": "Each audit stands under its name, of up to 100 letters, digits, spaces, `.`, `_` "
    "and `-`.",
    "database": "Trials are stored in this SQLite file or URL, or at "
    "`postgresql://USER@HOST/NAME`. `--database` overrides it.",
    "broker": "With this Redis URL, `auditor worker` processes ask the scheduled queries.",
    "listen": "The daemon serves its pages, metrics and status here. `--listen` overrides it.",
    "external_url": "Links in notices start with this. Default: the `listen` address.",
    "pages": "This guards the daemon's pages, which show the hold-out. `false` turns them off.",
    "enabled": "The pages are served. Metrics, health and status always are.",
    "token": "This lets people look. The pages need a token beyond loopback or behind a proxy.",
    "write_token": "This lets people look, mark, fix, acknowledge and pause. It must differ from "
    "the other tokens.",
    "notify": "Notices go to each of these notifiers.",
    "type": "This says which kind it is. The other keys depend on it.",
    "ingest": "This says who may send live traffic.",
    "IngestSettings.token": "Senders of live traffic need this beyond loopback or behind a proxy. "
    "It must differ from the pages' tokens.",
    "Settings.retention": "This applies to each audit that has no `retention`. Default: `off`.",
    # An audit
    "holdout": "The queries and references are in this file. Give its path, or its settings.",
    "target": "This is the system that is asked.",
    "judge": "This compares an answer with its reference. Give a type, or its settings. "
    "Default: `auto`.",
    "checks": "Each check stands under its name, and gives the rate `NAME_failure_rate`.",
    "contracts": "Each contract stands under its rate's name.",
    "daily_cap": "The audit spends no more than this in a day, in UTC.",
    "CapSettings.requests": "This counts requests to the target and to the endpoints of its judge "
    "and checks, retries included.",
    "CapSettings.tokens": "This counts the tokens that their replies report.",
    "window": "A trial counts toward the stored standing for this long.",
    "retention": "The daemon drops older trials that nothing needs. Default: the top level's.",
    "store_answers": "`false` stores verdicts without answers, reasons, passages or calls, so "
    "nothing can be marked or judged again.",
    "accept_cached": "Replays that a cache answered count as evidence, to audit that cache.",
    "max_errors": "A run with a larger share of errors and judge failures leaves the audit blind.",
    "schedule": "The daemon runs the audit at these times.",
    "timezone": "A cron schedule is read in this zone, such as `Europe/Berlin`. Default: UTC.",
    "sample": "Each scheduled run asks this many queries, and the must-pass rows besides.",
    "blind_after": "This many blind runs in a row page, and as many clear ones close that page.",
    "labels": "These go into notices, as in `{team: support}`. A name has ASCII letters, digits "
    "and `_`.",
    "runbook": "This link goes into notices.",
    "memorization": "This says how `auditor memorization` and the daemon spend the reserve.",
    "MemorizationSettings.schedule": "The daemon checks at these times, which needs "
    "`holdout.reserve`. Default: never.",
    "MemorizationSettings.sample": "A check spends this many reserved queries. "
    "Default: 100 on a schedule, or else all.",
    "MemorizationSettings.level": "The gap's interval has this level.",
    "margin": "The finding `generalizing` rules out a larger gap in `correct_rate`.",
    # Live traffic
    "live": "The audit takes live traffic, and has no hold-out or target. `true` takes the "
    "defaults.",
    "service": "The audit takes the traces that have this `service.name`.",
    "quiet_after": "With no new answer for this long, the audit is blind.",
    "feedback_delay": "The detector on complaints waits this long for an answer's feedback. "
    "Default: 5 periods of the schedule.",
    "feedback_names": "The evaluations and scores with these names are users' thumbs. "
    "Default: names such as `user-feedback`, `thumbs` and `helpful`.",
    "keep_text": "An answer's text, id, columns and comment are kept this long. Its counts stay.",
    "mask": "These are masked before text is stored. `false` masks nothing.",
    "LiveAuditSettings.window": "An answer counts for this long after it arrives.",
    "LiveAuditSettings.schedule": "New answers are assessed at these times.",
    "LiveAuditSettings.sample": "A run draws at most this many answers for the `grounded`, "
    "`rubric` and `python` checks. The others grade every answer.",
    # Contracts
    "falsification_rate": "It counts wrong answers, among the replies that can be judged.",
    "correct_rate": "It counts right answers and declined unanswerable queries, among the replies "
    "that can be judged.",
    "i_dont_know_rate": "It counts declined queries, among all that got a reply.",
    "cache_hit_rate": "It counts hits, among the replies that carry the `cache_hit` flag.",
    "error_rate": "It counts queries with no usable reply, among all.",
    "complaint_rate": "It counts thumbs-down, among all answers. Only a live audit has it.",
    "max": "The rate may be no higher than this.",
    "min": "The rate may be no lower than this.",
    "level": "The rate's intervals have this level.",
    "prior": "These are the two parameters of the Beta prior.",
    "min_queries": "With fewer queries, the contract is undecided.",
    "confirm_runs": "This many runs in a row open or close an incident without the detector.",
    "false_page_every": "A target within the contract is paged at most once in this time, on "
    "average. Default: no budget, or `30d` in a live audit.",
    "page_when": "`unproven` also pages while the contract is undecided. It can't have "
    "`false_page_every`.",
    "by": "Each value of this column, or of this path into the row, gets a contract of its own.",
    "count": "`first_ask` counts only each query's first reply. `error_rate` and live audits can't "
    "have it. Default: `latest`, but `first_ask` for `cache_hit_rate` unless `recorded`.",
    "corrected": "`false` keeps the contract on the raw rate, however many answers are marked.",
    # A hold-out
    "HoldoutSettings.path": "The file is a table (`.csv`, `.tsv`, `.txt`), a workbook (`.xlsx`, "
    "`.xlsm`) or JSON (`.json`, `.jsonl`, `.ndjson`).",
    "encoding": "A text file is read in this, such as `cp1252` or `utf-16`. It is never guessed.",
    "sheet": "This sheet of a workbook is read. Default: the one visible sheet with known columns.",
    "records": "This path finds the rows of nested JSON, as in `data[*].paragraphs[*].qas[*]`.",
    "separator": "This splits a reference into several accepted answers.",
    "dates": "This says how to read a reference such as `3/4/2019`, which is otherwise refused. "
    "`as_written` accepts only that text.",
    "serial_dates": "This says whether a reference such as `43528` is a spreadsheet's date, where "
    "the query asks for one. Unset, such a row is refused.",
    "fields": "For each role, this names a column or a path into the row.",
    "reserve": "This share of the queries is kept unsent for `auditor memorization`. Raising it "
    "affects only new rows.",
    "query": "The column holds text, or in JSON any value, such as chat messages.",
    "expected": "The column holds an accepted answer, or in JSON a list of them. It may be blank.",
    "also_accepted": "The column holds one more accepted answer, or a JSON list. `separator` "
    "doesn't split it, and `fields` can't rename it.",
    "id": "The column names the row in reports and notices.",
    "answerable": "The column is false where the target should decline.",
    "is_impossible": "The column is true where the target should decline.",
    "turns": "The column holds a conversation, as `[{query, expected}]`.",
    "expected_tools": "The column holds the calls to be made, as `[{name, arguments, result}]`.",
    "FieldSettings.checks": "The column holds the row's own checks, by name.",
    "must_pass": "The column is true where one failure breaches the audit.",
    # Asking
    "concurrency": "This many calls may be in flight, from each worker if there are any.",
    "timeout": "Each attempt has this long, from its start to its last byte.",
    "max_reply_size": "A larger reply, stream or output is an error. It is measured decompressed.",
    "rate_limit": "Requests are evenly spaced at this rate, retries included, across all processes "
    "that share the database.",
    "HttpSettings.url": "Requests go here. Placeholders may follow the host.",
    "url": "This is an origin, a base URL such as `https://api.openai.com/v1`, or the whole "
    "endpoint.",
    "method": "Requests use this method.",
    "headers": 'These are sent with each request, as in `{Authorization: "Bearer ${TOKEN}"}`.',
    "HttpSettings.body": "This is sent with its placeholders filled in. A `GET` has none unless "
    "you set it.",
    "body": "These keys are added to the request's body, or replace ours. A null removes one.",
    "retries": "A failure that may pass is tried again this many times.",
    "proxy": "Requests go through the HTTP proxy at this URL. `HTTP_PROXY` is not read.",
    "tls": "This gives a private authority, or a client certificate.",
    "ca_file": "This PEM file holds the authority. Default: the system's authorities.",
    "cert_file": "This PEM file holds the client's certificate.",
    "key_file": "This PEM file holds the client's key, with no passphrase. It needs `cert_file`.",
    "oauth": "A bearer token is fetched by the client credentials grant. It can't stand beside "
    "`api_key` or an `Authorization` header.",
    "token_url": "Tokens are fetched here.",
    "client_id": "This is the client's name at the token service.",
    "client_secret": "This is the client's secret. Write it as `${NAME}` or `${file:PATH}`.",
    "scope": "These scopes are asked for, with spaces between them.",
    "params": "These fields are added to the token request, as in `{audience: bot}`.",
    "client_auth": "The id and the secret go in a Basic header, or are posted as fields.",
    "OAuthSettings.tls": "This applies to the token service. Default: the target's.",
    "api": "`responses` chooses the Responses API, as does a `url` that ends in `/responses`.",
    "model": "The model's name is sent as written.",
    "api_key": "This is sent as a bearer token, or as `x-api-key` for `anthropic`. For Azure's "
    "`api-key`, use `headers`.",
    "system": "This is the system prompt, with placeholders. `${file:PATH}` reads it from a file.",
    "prompt": "This is the user's message, with placeholders.",
    "max_tokens": "The model may write this many tokens. Default: no limit, or 4096 for "
    "`anthropic`.",
    "function": "This is `module:function`, which is looked for first in the config's folder.",
    "arguments": 'The function gets these by name, as in `{question: "{{query}}", top_k: 3}`. '
    "Default: the query alone.",
    "interpreter": "This Python runs the function, and needn't have auditor. "
    "Default: auditor's own.",
    "start_timeout": "Importing the function may take this long.",
    "command": "This is the program and its arguments, with placeholders. Text is split into words "
    "first. A program beside the config needs its `./`.",
    "stdin": "The program reads this. A mapping or a list is sent as JSON. "
    "Default: the query, unless `command` or `env` takes it.",
    "env": "These variables are added, with placeholders. Put secrets here, as other users can see "
    "arguments.",
    # Reading a reply
    "answer": "This path finds the answer, as in `data.answer`. For plain text, write `$`.",
    "CommandSettings.answer": "With this path to the answer, the output is read as JSON, which the "
    "other paths and flags need. Default: the whole output.",
    "RecordedSettings.answer": "This column of the hold-out holds the answers.",
    "abstained": "This flag says that the target declined.",
    "cache_hit": "This flag says that a cache answered.",
    "error": "This flag says that the reply is a failure, whatever its status.",
    "version": "This path finds the target's version, for reports and notices.",
    "confidence": "This path finds how sure the target is, as a number, for `auditor threshold`.",
    "tokens": "This path finds the tokens used. Several matches are added up.",
    "context": "This path finds the retrieved passages, as in `sources[*].text`.",
    "tool_calls": "This path finds the calls made. `openai` and `anthropic` need none.",
    "keep": "These fields are stored beside the answer. Each name, which can't be a secret's, "
    "takes a path or `{header: NAME}`.",
    "header": "The value is in this header of the reply.",
    "path": "The value is at this path.",
    "in": "These values mean true, in any letter case. Any other then means false.",
    "not": "These values mean false. Without `in`, any other means true.",
    "missing": "An absent, null or empty value means this. Default: unknown.",
    "stream": "The reply is asked for as a stream.",
    "HttpSettings.stream": "The reply comes in pieces. Give its format, or its settings.",
    "format": "The stream has server-sent events, or a JSON value on each line.",
    "done": "This is the last event. A stream that ends sooner is an error.",
    "only": "These events carry the answer. Default: all.",
    "replace": "The text of these events replaces the answer so far.",
    "cumulative": "Each event holds the whole answer so far.",
    # Judges
    "decline_phrases": "An answer that holds one of these declines. Each is plain text, found as "
    "whole words whatever the case, accents or spacing.",
    "tolerance": "The number may be off by this distance, like `0.01`, or this share, like `1%`.",
    "choices": "Every query has these options.",
    "column": "In place of `choices`, this column holds the options as a list, a mapping from "
    "letters, or text. A list names one column for each.",
    "ChoiceSettings.separator": "This splits the text of the options' column.",
    "numbered_from": "The reference is the option's position, counted from this.",
    "pattern": "This regular expression is sought in the answer. Default: each reference is one.",
    "ignore_case": "Letter case is ignored.",
    "RegexSettings.timeout": "A longer search leaves the answer unjudged.",
    "endpoint": "This model is asked. Write it as an `openai` or `anthropic` target, without "
    "`system`, `prompt` or placeholders.",
    "ask": "The model sees all answers, those that `auto` is unsure of, or those that `match` "
    "finds wrong.",
    **dict.fromkeys(
        ("AutoSettings.model", "LlmSettings.model", "GroundedSettings.model"),
        "This folder holds the local model for English. Default: fetched.",
    ),
    "multilingual_model": "This folder holds the local model for other languages. "
    "Default: fetched.",
    "criteria": "These rules of yours are added to the model's instructions.",
    "max_answer_chars": "A longer answer is unjudged, and isn't sent.",
    # Checks
    "GroundedSettings.column": "This column of the hold-out holds more passages.",
    "GroundedSettings.endpoint": "This model is asked in place of the local one. Write it as for "
    "an `llm` judge.",
    "LatencySettings.max": "A reply may take this long, with its retries and tool rounds.",
    "TokensSettings.max": "A reply may use this many tokens.",
    "contains": "The answer must have all of these phrases.",
    "not_contains": "The answer must have none of these phrases.",
    "regex": "All of these regular expressions must be found in the answer.",
    "not_regex": "None of these regular expressions may be found in the answer.",
    "not_imported": "An import lists a row's lost assertions here. An answer that fails nothing "
    "else is then unsure.",
    "match_case": "Letter case matters in the phrases.",
    "schema": "The answer must fit this JSON Schema, or the one in this file. Default: any JSON.",
    "RubricSettings.criteria": "These say in plain words what an answer must be like.",
    # Notifiers
    **dict.fromkeys(
        ("WebhookSettings.url", "SlackSettings.url", "AlertmanagerSettings.url"),
        "Notices are posted here.",
    ),
    "PagerDutySettings.url": "Events are posted here.",
    "name": "Metrics and the log call it this, and its waiting notices are kept under it. "
    "Default: its type, as in `slack`, `slack-2`.",
    "match": "It gets only these notices. Default: all.",
    "kind": "It gets only these kinds of incident.",
    "audit": "It gets only these audits' incidents.",
    "routing_key": "This is PagerDuty's integration key. Write it as `${NAME}`.",
    "severity": "PagerDuty's alert has this severity.",
}

PLACEHOLDERS = {
    "query": "This is the row's query, whatever its column is called.",
    "COLUMN": "This is any other column of the row, but never the reference.",
    UUID: "This is new for each attempt, to serve as a session id. In a conversation it stays the "
    "same through all turns and retries.",
    HISTORY: "This lists a conversation's earlier `{role, content}` messages, with the target's "
    "own answers. It starts as `[]`, or as the row's column `history`.",
}


def describe(section: str, key: str) -> str:
    """Give a key's description. It is empty if there is none yet, which a test reports."""
    return _DESCRIPTIONS.get(f"{section}.{key}") or _DESCRIPTIONS.get(key, "")
