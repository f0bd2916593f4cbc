"""Memory for a Python service, with only the standard library.

Start `carryover serve`, then:  CARRYOVER_TOKEN=... python3 examples/python-client/main.py
"""

import json
import os
import sys
import urllib.error
import urllib.request

URL = os.environ.get("CARRYOVER_URL", "http://127.0.0.1:7077")
TOKEN = os.environ["CARRYOVER_TOKEN"]


def call(operation, **body):
    request = urllib.request.Request(f"{URL}/v1/{operation}", json.dumps(body).encode())
    request.add_header("Content-Type", "application/json")
    request.add_unredirected_header("Authorization", f"Bearer {TOKEN}")
    with urllib.request.urlopen(request, timeout=5) as response:
        return json.load(response)


def attempt(operation, **body):
    """Memory must not break a turn, so a failure is only logged."""
    try:
        return call(operation, **body)
    except urllib.error.HTTPError as error:
        print(f"{operation}: {error.code} {error.read().decode()}", file=sys.stderr)
    except (OSError, ValueError) as error:
        print(f"{operation}: {error}", file=sys.stderr)


def model(messages):
    """Stands for your model. It answers with what it was shown."""
    return messages[-1]["content"]


def chat(scope, messages):
    turn = attempt("beginTurn", scope=scope, messages=messages)
    answer = model(turn["messages"] if turn else messages)
    if turn:
        attempt("finishTurn", scope=scope, turnId=turn["turnId"], assistantText=answer)
    return answer


# Two separate conversations: the second knows what the first was told.
for said in ["I'm allergic to sesame.", "Suggest a snack."]:
    print(chat({"userId": "ada"}, [{"role": "user", "content": said}]))
