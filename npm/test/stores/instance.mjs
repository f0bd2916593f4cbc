// One instance of an app. It calls the methods of `Memory` that its parent asks for.
// This is JavaScript because hundreds of them start, and stripping types would slow each one.
import { createMemory } from "carryover";
import { postgresStore } from "carryover/postgres";
import { sqliteStore } from "carryover/sqlite";

const [database] = process.argv.slice(2);
const store = database.startsWith("postgres://")
  ? postgresStore({ pool: new (await import("pg")).Pool({ connectionString: database }) })
  : sqliteStore({ path: database });
const memory = createMemory({ store });

process.on("message", ({ method, input }) =>
  memory[method](input).then(
    (result) => process.send({ result }),
    (error) => process.send({ error: error.stack }),
  ),
);
process.on("disconnect", () => process.exit());
process.send({});
