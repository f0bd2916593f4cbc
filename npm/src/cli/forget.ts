import type { Forgotten } from "../generated/types.ts";
import type { Memory } from "../memory.ts";
import {
  type Arguments,
  atMostWords,
  type Command,
  Misuse,
  required,
  SCOPE_OPTIONS,
  scopeOf,
} from "./command.ts";
import { SOURCE_OPTIONS, withMemory } from "./open.ts";
import { print } from "./output.ts";

export const forget: Command = {
  usage: "forget (memory ID | session ID | scope | user | tenant) [options]",
  summary: "Erase one memory, one conversation, one scope, a user in every workspace, or a tenant.",
  options: { ...SCOPE_OPTIONS, ...SOURCE_OPTIONS },
  async run(args) {
    const result = await withMemory(args, {}, erasure(args));
    print(args, result, [result.forgotten > 0 ? `Forgot ${result.forgotten}.` : "No memory matched."]);
  },
};

/** The extent is always named, so that an option that was left out cannot widen it. */
function erasure(args: Arguments): (memory: Memory) => Promise<Forgotten> {
  const [extent, id] = args.words;
  atMostWords(args, extent === "memory" || extent === "session" ? 2 : 1);
  const refuse = (option: string): void => {
    if (args.has(option))
      throw new Misuse(`\`forget ${extent}\` erases every ${option}, so it takes no --${option}.`);
  };
  switch (extent) {
    case "memory": {
      const scope = scopeOf(args);
      if (!id) throw new Misuse("Give the id of the memory, as `list` shows it.");
      return (memory) => memory.forget({ scope, memoryId: id });
    }
    case "session": {
      const scope = { ...scopeOf(args), sessionId: id };
      if (!id) throw new Misuse("Give the id of the session, as `get` shows it.");
      return (memory) => memory.forgetSession({ scope });
    }
    case "scope": {
      const scope = scopeOf(args);
      return (memory) => memory.forgetAll({ scope });
    }
    case "user": {
      refuse("workspace");
      const { userId, tenantId } = scopeOf(args);
      return (memory) => memory.forgetUser({ userId, tenantId });
    }
    case "tenant": {
      refuse("workspace");
      refuse("user");
      const tenantId = required(args, "tenant");
      return (memory) => memory.forgetTenant({ tenantId });
    }
    default:
      throw new Misuse("Say what to forget: memory ID, session ID, scope, user or tenant.");
  }
}
