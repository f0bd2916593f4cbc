"""Turns that go on whatever happens to their memory.

`provider(access)` gives the caller's `Memory`, or None to decline. `options` are the WIT's `turn-options`.
"""

import json
from contextlib import contextmanager
from types import SimpleNamespace

from host import Fields, log

REFUSALS = (400, 413, 422)


@contextmanager
def turn(provider, access, scope, messages, **options):
    """Gives `messages` with the caller's memory added. Set `answer` on the turn before the block ends."""
    state, memory = SimpleNamespace(messages=messages, answer=None), None
    with _logging("This turn has no memory"):
        if chosen := provider and provider(access):
            begun = chosen.call("begin-turn", scope, json.dumps(messages), Fields(**options))
            state.messages, memory = json.loads(begun.messages), chosen
    try:
        yield state
    finally:
        if memory:
            with _logging("This turn was not saved"):
                memory.call("finish-turn", scope, getattr(begun, "turn-id"), state.answer)


def call_model(provider, access, scope, url, body, send, **options):
    """Sends the JSON `body` of a request to OpenAI or Anthropic, with the caller's memory added.

    `send(body)` makes the request, and gives the reply's status and text. So does this.
    """
    own, memory, repaired, answer = body, None, None, None
    with _logging("This call has no memory"):
        if chosen := provider and provider(access):
            opened = chosen.call("open-call", scope, Fields(url=url, body=body), Fields(**options))
            body, memory = opened.body or body, chosen
    # Refused thinking is left out. After any other refusal, the caller's own request is tried.
    untried = [own] if body != own else []
    try:
        status, text = send(body)
        while memory and status in REFUSALS:
            with _logging("This call could not be repaired"):
                if repair := memory.pure("repair-call", Fields(url=url, body=body), text):
                    untried.append(repair.body)
                    repaired = repair.until
            if not untried:
                break
            body = untried.pop()
            status, text = send(body)
        answer = text if status == 200 else None
        return status, text
    finally:
        if memory:
            with _logging("This call was not saved"):
                memory.call("close-call", scope, getattr(opened, "turn-id"), answer, repaired)


@contextmanager
def _logging(consequence):
    try:
        yield
    except Exception as error:
        log.warning("%s: %s", consequence, error)
