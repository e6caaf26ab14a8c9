"""Finds the tokens that a reply used: their total, or the counts that add up to it."""

import re

from auditor.clients.reading import token_count
from auditor.clients.stream import event_finder
from auditor.onboarding.init.evidence.nodes import Guess, Node
from auditor.onboarding.init.leaves import EVIDENCE, snake

_TOTAL = re.compile(
    r"(?:^|_)(?:total_tokens?(?:_count|_used)?|tokens?_(?:used|total|usage)|(?:tokens?|usage)_total)$"
)
_VAGUE = ("tokens", "token_count", "num_tokens")
_COUNT = r"(?:_tokens?(?:_count|_used)?)"
_IN = re.compile(
    rf"(?:input|prompt|request|in){_COUNT}|tokens_(?:in|input|prompt|evaluated)|prompt_eval_count"
)
_OUT = re.compile(
    rf"(?:output|completion|response|generation|generated|candidates|out){_COUNT}"
    r"|tokens_(?:out|output|completion|predicted)|eval_count"
)
# Anthropic counts these beside its `input_tokens`, and others' cached tokens are part of theirs.
_BESIDE = ("cache_creation_input_tokens", "cache_read_input_tokens")


def find_tokens(nodes: list[Node]) -> Guess | None:
    """Choose the path to one reply's tokens, or none if its counts disagree."""
    own = [node for node in nodes if not any(map(EVIDENCE.search, node.names))]
    counts = [node for node in own if type(node.value) is int]
    # No path adds up counts in two events, and an early event's leave out the answer.
    outputs = [node for node in counts if _OUT.fullmatch(node.name)]
    order = {id(node.document): index for index, node in enumerate(nodes)}
    for found in (
        [(node, node.path) for node in counts if _TOTAL.search("_".join(node.names[-2:]))],
        [(node, path) for node in own if (path := _sum_within(node))],
        [(node, node.path) for node in counts if node.name in _VAGUE],
    ):
        if found:
            # A stream's last count is of the whole reply, as is the one nearest the top.
            last = found[-1][0].document
            depths = {path: len(node.names) for node, path in found if node.document is last}
            paths = [path for path in depths if depths[path] == min(depths.values())]
            sums = {token_count(event_finder(path)(last)) for path in paths}
            is_early = bool(outputs) and order[id(outputs[-1].document)] > order[id(last)]
            return Guess(min(paths, key=len)) if len(sums) == 1 and not is_early else None
    return None


def _sum_within(node: Node) -> str | None:
    """Write the path to an object's counts of input and of output, if it has both."""
    if not isinstance(node.value, dict):
        return None
    counts = [key for key, n in node.value.items() if type(n) is int and re.fullmatch(r"\w+", key)]
    suffix = "_tokens" if re.search("token|usage", node.name) else ""
    keys = [
        next(
            (k for k in counts if any(side.fullmatch(snake(k) + end) for end in ("", suffix))), None
        )
        for side in (_IN, _OUT)
    ]
    if None in keys:
        return None
    keys += [key for key in _BESIDE if key in node.value]
    return node.path + "[" + ",".join(f"'{key}'" for key in keys) + "]"
