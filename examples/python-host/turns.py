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
    own, memory, outcome = body, None, Fields(unedited=False)
    with _logging("This call has no memory"):
        if chosen := provider and provider(access):
            opened = chosen.call("open-call", scope, Fields(url=url, body=body), Fields(**options))
            body, memory = opened.body or body, chosen
    try:
        status, text = send(body)
        # Refused thinking is left out. After any other refusal, the caller's own request is tried.
        while memory and status in REFUSALS:
            repair = None
            with _logging("This call could not be repaired"):
                repair = memory.pure("repair-call", Fields(url=url, body=body), text)
            if repair:
                body, outcome.repaired = repair.body, repair.until
            elif opened.body and not outcome.unedited:
                body, outcome = own, Fields(unedited=True)
            else:
                break
            status, text = send(body)
        outcome.reply = text if status == 200 else None
        return status, text
    finally:
        if memory:
            with _logging("This call was not saved"):
                memory.call("close-call", scope, getattr(opened, "turn-id"), outcome)


@contextmanager
def _logging(consequence):
    try:
        yield
    except Exception as error:
        log.warning("%s: %s", consequence, error)
