"use server";

import { MemoryError } from "carryover";
import { revalidatePath } from "next/cache";
import { getMemory } from "../../lib/memory";
import { currentUserId } from "../../lib/user";

export type Change = "save" | "withdraw" | "restore" | "erase";

/** Gives the reason if it fails. The scope is the visitor's own, so no id reaches anyone else's memory. */
export async function change(what: Change, memoryId: string, text: string): Promise<string | undefined> {
  const [memory, request] = [getMemory(), { scope: { userId: await currentUserId() }, memoryId }];
  try {
    if (what === "save") await memory.revise({ ...request, text, reason: "Edited by the user" });
    if (what === "withdraw") await memory.withdraw(request);
    if (what === "restore") await memory.restore(request);
    if (what === "erase") await memory.forget(request);
  } catch (error) {
    if (!(error instanceof MemoryError)) throw error;
    if (error.code === "not_found") return "That memory is gone or withdrawn.";
    if (error.code === "invalid_input" || error.code === "too_large")
      return "That text is empty or too long.";
    console.error(error);
    return "Memory is not available. Try again.";
  }
  revalidatePath("/memory");
}
