import Form from "next/form";
import Link from "next/link";
import { getMemory } from "../../lib/memory";
import { currentUserId } from "../../lib/user";
import { Row } from "./row";

type Query = { search?: string; cursor?: string; show?: string };

export default async function ManageMemory({ searchParams }: { searchParams: Promise<Query> }) {
  const { search = "", cursor, show = "" } = await searchParams;
  const withdrawn = show === "withdrawn";
  const scope = { userId: await currentUserId() };
  const page = await getMemory().list({ scope, search, withdrawn, cursor, limit: 10 });

  return (
    <>
      <header>
        <h1>{withdrawn ? "Withdrawn memories" : "Manage memory"}</h1>
        <Link href={withdrawn ? "/memory" : "/memory?show=withdrawn"}>
          {withdrawn ? "Show those in use" : "Show withdrawn"}
        </Link>
      </header>
      <p className="hint">
        A withdrawn memory is never recalled. You can restore it for 30 days, and then it is erased.
      </p>
      <Form action="/memory" key={show + search}>
        <input type="hidden" name="show" value={show} />
        <input type="search" name="search" aria-label="Search" defaultValue={search} maxLength={200} />
        <button type="submit">Search</button>
      </Form>
      <ul aria-label="Memories">
        {page.memories.map(({ id, text }) => (
          <Row key={id} id={id} text={text} withdrawn={withdrawn} />
        ))}
      </ul>
      {page.memories.length === 0 && <p className="hint">There are no memories here.</p>}
      <footer>
        {cursor && <Link href={{ query: { search, show } }}>Newest</Link>}
        {page.cursor && <Link href={{ query: { search, show, cursor: page.cursor } }}>Older</Link>}
      </footer>
    </>
  );
}
