-- The store's `select`. `:ranges` is a JSON list of `[from, to, since]`, and `:head` is the scope's version.
-- A range that is at most 1,000 versions behind is found by version, and any other by key.
-- A `+` keeps SQLite off that column's index. Only the values of the rows that are given are read.

WITH ranges (low, high, since) AS MATERIALIZED (
  SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]') FROM json_each(:ranges))
SELECT key, version, value FROM carryover_rows WHERE scope = :scope AND version IN (
  SELECT version FROM ranges CROSS JOIN carryover_keys
  WHERE :head - since <= 1000 AND scope = :scope AND version > since AND +key >= low AND +key < high
  UNION ALL
  SELECT version FROM ranges CROSS JOIN carryover_keys
  WHERE :head - since > 1000 AND scope = :scope AND +version > since AND key >= low AND key < high
  ORDER BY version LIMIT :limit)
ORDER BY version
