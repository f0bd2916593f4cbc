// `secure_delete` zeroes a row where it lies, but when SQLite rebalances a table it leaves copies of the moved rows in
// the unused part of their old pages. So a file keeps values in cells that are never deleted or resized, which
// SQLite has no reason to move. A view with triggers hides this, also from other programs that open the file.

import type { Statement } from "./common.ts";
import type { Clauses } from "./sqlite-dialect.ts";

const LENGTH = "length(CAST(new.value AS BLOB))";
const CELL = "SELECT cell FROM carryover_keys WHERE scope = new.scope AND version = new.version";

/** Creates `carryover_rows` such that a replaced value leaves no bytes behind. */
export const erasableRows = [
  "CREATE TABLE IF NOT EXISTS carryover_cells (id INTEGER PRIMARY KEY, bytes BLOB NOT NULL)",
  "CREATE TABLE IF NOT EXISTS carryover_spare (cell INTEGER PRIMARY KEY, size INTEGER NOT NULL)",
  "CREATE INDEX IF NOT EXISTS carryover_spare_size ON carryover_spare (size)",
  `CREATE TABLE IF NOT EXISTS carryover_keys (
    scope INTEGER NOT NULL, version INTEGER NOT NULL, key TEXT NOT NULL, cell INTEGER, length INTEGER,
    PRIMARY KEY (scope, version), UNIQUE (scope, key)) WITHOUT ROWID`,
  `CREATE VIEW IF NOT EXISTS carryover_rows AS
    SELECT scope, key, version, CAST(substr(bytes, 1, length) AS TEXT) AS value
    FROM carryover_keys LEFT JOIN carryover_cells ON id = cell`,
  // A value takes the smallest spare cell that it roughly fills, or else a new one with some room to grow.
  `CREATE TRIGGER IF NOT EXISTS carryover_put INSTEAD OF INSERT ON carryover_rows BEGIN
    DELETE FROM carryover_keys WHERE scope = new.scope AND key = new.key;
    INSERT INTO carryover_keys (scope, version, key, length, cell)
    VALUES (new.scope, new.version, new.key, ${LENGTH}, CASE WHEN new.value IS NOT NULL THEN coalesce(
      (SELECT cell FROM carryover_spare WHERE size BETWEEN ${LENGTH} AND 2 * ${LENGTH} + 64 ORDER BY size LIMIT 1),
      (SELECT max(id) FROM carryover_cells) + 1, 1) END);
    INSERT INTO carryover_cells (id, bytes)
    SELECT (${CELL}), CAST(new.value || zeroblob(${LENGTH} / 8 + 1) AS BLOB) WHERE new.value IS NOT NULL
    ON CONFLICT (id) DO UPDATE SET bytes = CAST(new.value || zeroblob(length(bytes) - ${LENGTH}) AS BLOB);
    DELETE FROM carryover_spare WHERE cell = (${CELL});
  END`,
  `CREATE TRIGGER IF NOT EXISTS carryover_remove INSTEAD OF DELETE ON carryover_rows BEGIN
    DELETE FROM carryover_keys WHERE scope = old.scope AND version = old.version;
  END`,
  `CREATE TRIGGER IF NOT EXISTS carryover_wipe AFTER DELETE ON carryover_keys BEGIN
    UPDATE carryover_cells SET bytes = zeroblob(length(bytes)) WHERE id = old.cell;
    INSERT INTO carryover_spare (cell, size) SELECT id, length(bytes) FROM carryover_cells WHERE id = old.cell;
  END`,
];

/** The table behind the view that has everything but the values. */
export const KEYS_TABLE = "carryover_keys";

/** Gives the `sizes` and `bytes` of a `PackedPage`. */
export function packedStatement({ sql, params }: Clauses): Statement {
  const packed = `SELECT
      '[' || coalesce(group_concat(version || ',' || length(CAST(key AS BLOB)) || ',' || coalesce(length, -1)), '') || ']' AS sizes,
      CAST(group_concat(key || coalesce((SELECT substr(bytes, 1, length) FROM carryover_cells WHERE id = cell), ''), '') AS BLOB) AS bytes
    FROM (SELECT version, key, length, cell FROM carryover_keys ${sql})`;
  return { sql: packed, params };
}

/** Gives each row's whole cell, of which the first `length` bytes are its value. */
export function cellsStatement({ sql, params }: Clauses): Statement {
  const bytes = "(SELECT bytes FROM carryover_cells WHERE id = cell) AS bytes";
  return {
    sql: `SELECT version, CAST(key AS BLOB) AS key, length, ${bytes} FROM carryover_keys ${sql}`,
    params,
  };
}
