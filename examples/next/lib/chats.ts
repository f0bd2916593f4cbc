// The app's own table of chats. Carryover keeps what they teach, and not the chats themselves.
import { mkdirSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";

export interface Message {
  role: "user" | "assistant";
  content: string;
}

export type Summary = { id: string; title: string | null };

let database: DatabaseSync | undefined;

function prepare(sql: string) {
  if (!database) {
    mkdirSync(".carryover", { recursive: true });
    database = new DatabaseSync(".carryover/chats.sqlite", { timeout: 5000 });
    database.exec(`PRAGMA secure_delete = ON;
      CREATE TABLE IF NOT EXISTS chats (user TEXT, id TEXT, title TEXT, messages TEXT, PRIMARY KEY (user, id))`);
  }
  return database.prepare(sql);
}

/** One user's chats. */
export function chatsOf(userId: string) {
  return {
    list: () =>
      prepare("SELECT id, title FROM chats WHERE user = ? ORDER BY rowid DESC").all(userId) as Summary[],

    get(id: string): { title: string | null; messages: Message[] } | undefined {
      const row = prepare("SELECT title, messages FROM chats WHERE user = ? AND id = ?").get(userId, id);
      return row && { title: row.title as string | null, messages: JSON.parse(String(row.messages)) };
    },

    create(id: string): void {
      prepare("INSERT OR IGNORE INTO chats VALUES (?, ?, NULL, '[]')").run(userId, id);
    },

    /** Does nothing if the chat has been deleted meanwhile. */
    setMessages(id: string, messages: Message[]): void {
      prepare("UPDATE chats SET messages = ? WHERE user = ? AND id = ?").run(
        JSON.stringify(messages),
        userId,
        id,
      );
    },

    setTitle(id: string, title: string): void {
      prepare("UPDATE chats SET title = ? WHERE user = ? AND id = ?").run(title, userId, id);
    },

    delete(id: string): void {
      prepare("DELETE FROM chats WHERE user = ? AND id = ?").run(userId, id);
    },
  };
}
