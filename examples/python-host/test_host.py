import json
import unittest
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import Mock

from host import CarryoverError, Fields, Memory
from main import chat
from sqlite_store import SqliteStore
from turns import call_model, turn

ADA = Fields(user_id="ada")
FACT = "My sister Maya lives in Lisbon."
QUESTION = "Where does my sister Maya live?"


def sent(provider, said=QUESTION, access="member"):
    """What the model would get: the user's text, and then any block."""
    with turn(provider, access, ADA, [{"role": "user", "content": said}]) as current:
        current.answer = "Noted."
    [message] = current.messages
    return message["content"].split("\n\n", 1)


class HostTest(unittest.TestCase):
    def setUp(self):
        folder = TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "memory.sqlite")
        self.memory = Memory(SqliteStore(self.path), memory_bytes=16 << 20, timeout_ms=30_000)
        self.memory.call("remember", ADA, [Fields(text=FACT)], None)

    def test_no_provider_leaves_the_request_unchanged(self):
        self.assertEqual(sent(None), [QUESTION])

    def test_a_provider_that_declines_or_raises_leaves_the_request_unchanged(self):
        def broken(_):
            raise ConnectionError("the directory is down")

        self.assertEqual(sent(lambda _: None), [QUESTION])
        with self.assertLogs("carryover") as logs:
            self.assertEqual(sent(broken), [QUESTION])
        self.assertIn("the directory is down", logs.output[0])

    def test_attached_memory_is_recalled(self):
        question, block = sent(lambda _: self.memory)
        self.assertEqual(question, QUESTION)
        self.assertIn(FACT, block)

    def test_an_unrelated_message_recalls_nothing(self):
        with self.assertNoLogs("carryover"):
            self.assertEqual(sent(lambda _: self.memory, "Explain binary heaps."), ["Explain binary heaps."])

    def test_the_provider_receives_the_callers_access_once_a_turn(self):
        asked, access = [], {"team": "design"}
        sent(lambda given: asked.append(given) or self.memory, access=access)
        self.assertEqual(asked, [access])

    def test_a_trap_costs_one_turn_its_memory(self):
        long = QUESTION * 1_000_000
        with self.assertLogs("carryover") as logs:
            self.assertTrue(sent(lambda _: self.memory, long) == [long])
        self.assertIn("trapped", logs.output[0])
        self.assertIn(FACT, sent(lambda _: self.memory)[1])

    def test_an_explicit_call_raises_its_error(self):
        with self.assertRaises(CarryoverError) as raised:
            self.memory.call("recall", Fields(user_id=""), QUESTION, None)
        self.assertEqual(raised.exception.code, "invalid-input")

    def test_memories_are_listed_by_their_metadata(self):
        labels = [("source", "crm"), ("rank", 3.0), ("pinned", True), ("owner", None)]
        self.memory.call("remember", ADA, [Fields(text="I row on Sundays.", metadata=labels)], None)
        [found] = self.memory.call("list", ADA, Fields(where=[("rank", 3.0)])).memories
        self.assertEqual((found.text, found.metadata), ("I row on Sundays.", labels))

    def test_a_fresh_instance_reads_the_stored_index_and_not_every_memory(self):
        parcels = [Fields(text=f"Parcel {n} is in locker {n % 97}.") for n in range(200)]
        self.memory.call("remember", ADA, parcels, None)
        store, keys = SqliteStore(self.path), []

        def select(*arguments):
            page = SqliteStore.select(store, *arguments)
            keys.extend(row.key for row in page.rows)
            return page

        store.select = select
        self.assertIn(FACT, sent(lambda _: Memory(store, timeout_ms=30_000))[1])
        self.assertTrue(any(key.startswith("index/") for key in keys) and len(keys) < 60, keys)

    def test_a_vendors_request_gets_memory_and_is_repaired(self):
        thinking = {"type": "thinking", "thinking": "Hmm.", "signature": "signed"}
        history = [
            {"role": "user", "content": "Hello!"},
            {"role": "assistant", "content": [thinking, {"type": "text", "text": "Hello."}]},
            {"role": "user", "content": f"I keep two beehives on my roof. {QUESTION}"},
        ]
        reply = json.dumps({"type": "message", "id": "msg_1", "content": [], "stop_reason": "end_turn"})
        send = Mock(side_effect=[(400, "The block is bound to a different conversation."), (200, reply)])
        body = json.dumps({"messages": history})
        with self.assertNoLogs("carryover"):
            outcome = call_model(lambda _: self.memory, "member", ADA, "/v1/messages", body, send)
        self.assertEqual(outcome, (200, reply))
        bodies = [call.args[0] for call in send.call_args_list]
        self.assertEqual([(FACT in body, "signed" in body) for body in bodies], [(True, True), (True, False)])
        self.assertEqual(len(self.memory.call("list", ADA, Fields(search="beehives")).memories), 1)

    def test_a_refused_edit_gives_way_to_the_callers_own_request(self):
        own, send = json.dumps({"input": QUESTION}), Mock(return_value=(413, "Too long."))
        outcome = call_model(lambda _: self.memory, "member", ADA, "/responses", own, send)
        edited, last = (call.args[0] for call in send.call_args_list)
        self.assertEqual((FACT in edited, last, outcome), (True, own, (413, "Too long.")))

    def test_a_forgotten_user_is_in_no_byte_on_disk(self):
        def on_disk():
            return any(b"Lisbon" in file.read_bytes() for file in self.path.parent.iterdir())

        self.assertTrue(on_disk())
        self.assertEqual(self.memory.call("forget-user", "ada", None), 1)
        self.assertFalse(on_disk())

    def test_a_second_conversation_hears_of_the_first(self):
        with redirect_stdout(StringIO()) as printed:
            chat(self.path, "I keep two beehives on my roof.")
            chat(self.path, "How are my beehives?")
        self.assertEqual(printed.getvalue().count("two beehives on my roof"), 2)
