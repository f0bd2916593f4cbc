import Link from "next/link";
import type { ReactNode } from "react";
import { chatsOf } from "../lib/chats";
import { currentUserId } from "../lib/user";
import "./styles.css";

export const metadata = { title: "Kitchen chat" };

export default async function Layout({ children }: { children: ReactNode }) {
  const chats = chatsOf(await currentUserId()).list();
  return (
    <html lang="en">
      <head>
        <link rel="icon" href="data:," />
      </head>
      <body>
        <nav>
          <Link href="/" prefetch={false}>
            New chat
          </Link>
          <Link href="/temporary">Temporary chat</Link>
          <Link href="/memory">Manage memory</Link>
          <ul aria-label="Chats">
            {chats.map(({ id, title }) => (
              <li key={id}>
                <Link href={`/chat/${id}`}>{title || "Untitled chat"}</Link>
              </li>
            ))}
          </ul>
        </nav>
        <main>{children}</main>
      </body>
    </html>
  );
}
