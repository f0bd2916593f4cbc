-- Format 1 of a Carryover SQLite file. docs/stores.md gives the reasons, and a test holds it to the npm package's.

CREATE TABLE IF NOT EXISTS carryover_format AS SELECT 1 AS version;
CREATE TABLE IF NOT EXISTS carryover_scopes (
  id INTEGER PRIMARY KEY, tenant TEXT NOT NULL, user_id TEXT NOT NULL, workspace TEXT NOT NULL,
  version INTEGER NOT NULL DEFAULT 0, swept INTEGER NOT NULL DEFAULT 0, due_at INTEGER,
  UNIQUE (tenant, user_id, workspace));
CREATE INDEX IF NOT EXISTS carryover_scopes_due ON carryover_scopes (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE IF NOT EXISTS carryover_cells (id INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS carryover_spare (cell INTEGER PRIMARY KEY, size INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS carryover_spare_size ON carryover_spare (size);
CREATE TABLE IF NOT EXISTS carryover_keys (
  scope INTEGER NOT NULL, version INTEGER NOT NULL, key TEXT NOT NULL, cell INTEGER, length INTEGER,
  PRIMARY KEY (scope, version), UNIQUE (scope, key)) WITHOUT ROWID;
CREATE VIEW IF NOT EXISTS carryover_rows AS
  SELECT scope, key, version, CAST(substr(bytes, 1, length) AS TEXT) AS value
  FROM carryover_keys LEFT JOIN carryover_cells ON id = cell;
CREATE TRIGGER IF NOT EXISTS carryover_put INSTEAD OF INSERT ON carryover_rows BEGIN
  DELETE FROM carryover_keys WHERE scope = new.scope AND key = new.key;
  INSERT INTO carryover_keys (scope, version, key, length, cell)
  VALUES (new.scope, new.version, new.key, length(CAST(new.value AS BLOB)), CASE WHEN new.value IS NOT NULL THEN coalesce(
    (SELECT cell FROM carryover_spare WHERE size BETWEEN length(CAST(new.value AS BLOB)) AND 2 * length(CAST(new.value AS BLOB)) + 64 ORDER BY size LIMIT 1),
    (SELECT max(id) FROM carryover_cells) + 1, 1) END);
  INSERT INTO carryover_cells (id, bytes)
  SELECT (SELECT cell FROM carryover_keys WHERE scope = new.scope AND version = new.version), CAST(new.value || zeroblob(length(CAST(new.value AS BLOB)) / 8 + 1) AS BLOB) WHERE new.value IS NOT NULL
  ON CONFLICT (id) DO UPDATE SET bytes = CAST(new.value || zeroblob(length(bytes) - length(CAST(new.value AS BLOB))) AS BLOB);
  DELETE FROM carryover_spare WHERE cell = (SELECT cell FROM carryover_keys WHERE scope = new.scope AND version = new.version);
END;
CREATE TRIGGER IF NOT EXISTS carryover_remove INSTEAD OF DELETE ON carryover_rows BEGIN
  DELETE FROM carryover_keys WHERE scope = old.scope AND version = old.version;
END;
CREATE TRIGGER IF NOT EXISTS carryover_wipe AFTER DELETE ON carryover_keys BEGIN
  UPDATE carryover_cells SET bytes = zeroblob(length(bytes)) WHERE id = old.cell;
  INSERT INTO carryover_spare (cell, size) SELECT id, length(bytes) FROM carryover_cells WHERE id = old.cell;
END;
