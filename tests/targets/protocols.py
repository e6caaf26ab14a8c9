"""Replies as each chat protocol gives them, whole or streamed."""

from tests.targets.asking import sse, streaming

USAGE = {"prompt_tokens": 7, "completion_tokens": 3, "prompt_tokens_details": {"cached_tokens": 4}}
INPUT = {"input_tokens": 1, "cache_creation_input_tokens": 2, "cache_read_input_tokens": 4}


def openai(content, stop="stop", **message):
    choice = {"index": 0, "message": {"content": content, **message}, "finish_reason": stop}
    return {"model": "m-1", "system_fingerprint": "fp", "choices": [choice], "usage": USAGE}


def openai_events(text, stop="stop"):
    deltas = [{"role": "assistant"}, {"reasoning_content": "hm"}, *({"content": c} for c in text)]
    head = {"model": "m-1", "system_fingerprint": "fp", "usage": None}
    return [
        {"model": "", "choices": []},
        *(head | {"choices": [{"index": 0, "delta": d, "finish_reason": None}]} for d in deltas),
        head | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}]},
        head | {"choices": [], "usage": USAGE},
        "[DONE]",
    ]


def anthropic(text, stop="end_turn"):
    content = [{"type": "thinking", "thinking": "hm"}, *({"type": "text", "text": c} for c in text)]
    usage = INPUT | {"output_tokens": 3}
    head = {"type": "message", "model": "m-1"}
    return head | {"content": content, "stop_reason": stop, "usage": usage}


def anthropic_events(text, stop="end_turn"):
    start = {"model": "m-1", "content": [], "usage": INPUT | {"output_tokens": 1}}
    deltas = [{"type": "thinking_delta", "thinking": "hm"}]
    deltas += [{"type": "text_delta", "text": c} for c in text]
    events = [
        {"type": "message_start", "message": start},
        {"type": "ping"},
        {"type": "content_block_start", "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "delta": delta} for delta in deltas),
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 3}},
        {"type": "message_stop"},
    ]
    return [(event["type"], event) for event in events]


WHOLE = {"openai": openai, "anthropic": anthropic}
EVENTS = {"openai": openai_events, "anthropic": anthropic_events}


def model_saying(kind, text, *stop):
    """It streams if it is asked to, and then leaves the connection open."""

    def reply(seen):
        if seen.body.get("stream"):
            return streaming(sse(*EVENTS[kind](text, *stop)), then="hang")(seen)
        return WHOLE[kind](text, *stop)

    return reply
