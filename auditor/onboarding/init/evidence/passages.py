"""Finds the passages. A name alone isn't enough, as `sources` often holds only titles or links."""

import re

from auditor.clients.stream import event_finder
from auditor.onboarding.init.evidence.nodes import Guess, Node, grouped, same_kind

_SURELY = r"contexts?|passages?|chunks|snippets|excerpts|evidence|data_points"
_MAYBE = (
    r"sources?|documents?|docs|citations?|references?|hits|matches|nodes|results|knowledge"
    r"|retriev[a-z]+|articles"
)
_OF_TEXTS = re.compile(rf"(?:^|_)(?:{_SURELY})$")
_OF_SOURCES = re.compile(rf"(?:^|_)(?:{_SURELY}|{_MAYBE})(?:_|$)")
_A_LIST = re.compile(rf"(?:^|_)(?:{_SURELY}|{_MAYBE}|resources)(?:_used|_list)?$")
_TEXT = re.compile(
    r"(?:(?:page|chunk|cited|source|document|doc|full|raw|passage)_)?(?:text|content)s?"
    r"|chunk|passage|snippet|excerpt|extract|quote|body|blurb|context|document|content_with_weight"
)
_SOMETHING_ELSE = re.compile(
    r"(?:^|_)(?:suggest[a-z]*|related|recommend[a-z]*|follow_?ups?|questions?|quer(?:y|ies)"
    r"|prompts?|intent|thoughts?|reasoning|response_part|titles?|conversation|turns)(?:_|$)"
)
_MAY_BE_LABELS = ("text", "document", "context")
_TEXT_KEYS = "['text','content','page_content','pageContent','chunk','snippet']"
_WITHIN = {"source_nodes": "..text", "retrieved_references": "[*].content.text"}
# Each character of a script without spaces counts as half a word.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|[^\s\u0e00-\u0eff\u3040-\u9fff]+")
_SENTENCE_END = re.compile(r"[.!:;।](?:\s|$|[\"'”)])|[。！]")


def find_passages(nodes: list[Node], answers: set[str], asked: set[str]) -> Guess | None:
    """Choose the path with the most text of sources. `answers` are the answer's own paths."""
    everything, found = grouped(nodes), {}
    for path, group in grouped(filter(_may_be_passage, nodes)).items():
        prose = [n for n in group if _is_prose(n) and n.value.strip() not in asked]
        is_enough = _TEXT.fullmatch(group[0].name) or 2 * len(prose) > len(group)
        if not (prose and is_enough):
            continue
        kind = same_kind(prose[0].document)
        find, event = event_finder(path), group[0].names[:1]
        others = [n for n in everything["$"] if n.names not in ((), event) and any(find(n.value))]
        # In a stream, the same path may hold the answer in events of another kind.
        if others and kind and all(same_kind(n.document) != kind for n in others):
            path = f"${kind}{path[1:]}"
        elif others or _general(path) in map(_general, answers):
            continue
        found[path] = sum(map(len, {node.value for node in group}))
    if found:
        return Guess(max(found, key=lambda path: (found[path], -len(path))))
    empty = [n for n in empty_lists(nodes) if not any(e.value for e in everything[n.path])]
    return next((Guess(_unseen(n), is_seen=False) for n in empty if n.value == []), None)


def empty_lists(nodes: list[Node]) -> list[Node]:
    """Find the places that would hold passages, had the query brought any."""
    return [
        node
        for node in nodes
        if node.value in ([], {}, None) and node.document is not None and _A_LIST.search(node.name)
        if not any(map(_SOMETHING_ELSE.search, node.names))
    ]


def _unseen(node: Node) -> str:
    """Write a path that can match no title or link, whatever the list turns out to hold."""
    return node.path + _WITHIN.get(
        node.name, "" if _OF_TEXTS.search(node.name) else f"[*]{_TEXT_KEYS}"
    )


def _general(path: str) -> str:
    return re.sub(r"\[-?\d+\]", "[*]", path).lstrip("$.")


def _may_be_passage(node: Node) -> bool:
    if not isinstance(node.value, str) or any(map(_SOMETHING_ELSE.search, node.names)):
        return False
    beside = node.holder.keys() if isinstance(node.holder, dict) else set()
    # A message has a role, and a span of the answer has a start.
    if beside & {"role", "speaker", "sender"} or (
        node.name == "text" and beside >= {"start", "end"} and "citations" in node.names
    ):
        return False
    if isinstance(node.holder, dict) and node.holder.get("type") in (
        "human",
        "ai",
        "user",
        "assistant",
    ):
        return False
    is_inside = any(map(_OF_SOURCES.search, node.names[:-1]))
    if node.name == "answer":
        return is_inside and "[*]" in node.path and "context" not in node.names
    if _TEXT.fullmatch(node.name) and is_inside:
        return True
    is_listed = isinstance(node.holder, list) and node.name != "results"
    return bool(_A_LIST.search(node.name) if is_listed else _OF_TEXTS.search(node.name))


def _is_prose(node: Node) -> bool:
    """Say whether a text is more than a title, a link, a file's name or a question."""
    text = re.sub(r"\[[^][]*\]\([^()]*\)|\b(?:https?|file|s3)://\S+", "", node.value).strip()
    words, has_sentence = len(_WORD.findall(text)), bool(_SENTENCE_END.search(text))
    if text.endswith(("?", "？")) and not has_sentence:
        return False
    if _TEXT.fullmatch(node.name) and node.name not in _MAY_BE_LABELS:
        return words >= 3
    is_named = _TEXT.fullmatch(node.name) or _OF_TEXTS.search(node.name) or node.name == "answer"
    return words >= (4 if has_sentence else 12) * (1 if is_named else 2)
