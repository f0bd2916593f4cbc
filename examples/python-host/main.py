"""Two conversations. The second is sent what the first one said."""

from pathlib import Path
from tempfile import TemporaryDirectory

from host import Fields, Memory, turn
from sqlite_store import SqliteStore


def chat(path, said):
    memory = Memory(SqliteStore(path))
    messages = [Fields(role="user", parts=[said])]
    with turn(lambda _access: memory, "ada", Fields(user_id="ada"), messages) as current:
        # A real app calls its model here.
        print(*current.messages[-1].parts, sep="\n", end="\n\n")
        current.answer = "Noted."


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        chat(Path(folder, "memory.sqlite"), "I moved to Lisbon last month, and I am allergic to peanuts.")
        chat(Path(folder, "memory.sqlite"), "Where should I eat in Lisbon tonight?")
