"use client";

import { useState } from "react";
import { Button } from "../../components/button";
import { type Change, change } from "./actions";

export function Row({ id, text, withdrawn }: { id: string; text: string; withdrawn: boolean }) {
  /** Undefined unless the memory is being edited. */
  const [draft, setDraft] = useState<string>();
  const [failure, setFailure] = useState<string>();

  const action = (what: Change) => async () => {
    const reason = await change(what, id, draft ?? text);
    setFailure(reason);
    if (!reason) setDraft(undefined);
  };

  return (
    <li>
      {draft === undefined ? (
        <form key="shown">
          <p>{text}</p>
          {withdrawn ? (
            <Button formAction={action("restore")}>Restore</Button>
          ) : (
            <>
              <button type="button" onClick={() => setDraft(text)}>
                Edit
              </button>
              <Button formAction={action("withdraw")}>Withdraw</Button>
            </>
          )}
          <Button formAction={action("erase")} ask="Erase this memory for good?">
            Erase
          </Button>
        </form>
      ) : (
        <form key="edited" action={action("save")}>
          <textarea
            aria-label="Memory text"
            value={draft}
            onChange={({ target }) => setDraft(target.value)}
          />
          <Button>Save</Button>
          <button type="button" onClick={() => setDraft(undefined)}>
            Cancel
          </button>
        </form>
      )}
      {failure && <p role="alert">{failure}</p>}
    </li>
  );
}
