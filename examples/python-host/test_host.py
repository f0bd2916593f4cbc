import unittest
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from host import CarryoverError, Fields, Memory, turn
from main import chat
from sqlite_store import SqliteStore

ADA = Fields(user_id="ada")
FACT = "My sister Maya lives in Lisbon."
QUESTION = "Where does my sister Maya live?"


def sent(provider, said=QUESTION, access="member"):
    """The parts that the model would get."""
    with turn(provider, access, ADA, [Fields(role="user", parts=[said])]) as current:
        current.answer = "Noted."
    [message] = current.messages
    return message.parts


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
            self.memory.call("recall", Fields(user_id=""), QUESTION, None, None)
        self.assertEqual(raised.exception.code, "invalid-input")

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
