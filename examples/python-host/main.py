"""Two conversations. The second is sent what the first one said."""

from pathlib import Path
from tempfile import TemporaryDirectory

from host import Fields, Memory
from sqlite_store import SqliteStore
from turns import turn


def chat(path, said):
    memory = Memory(SqliteStore(path))
    messages = [{"role": "user", "content": said}]
    with turn(lambda _access: memory, "ada", Fields(user_id="ada"), messages) as current:
        # A real app calls its model here.
        print(current.messages[-1]["content"], end="\n\n")
        current.answer = "Noted."


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        chat(Path(folder, "memory.sqlite"), "I moved to Lisbon last month, and I am allergic to peanuts.")
        chat(Path(folder, "memory.sqlite"), "Where should I eat in Lisbon tonight?")
