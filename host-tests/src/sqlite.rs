//! The `store` import, in the SQLite format that the npm package uses. `docs/stores.md` has the rules.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use rusqlite::{
    Connection, ErrorCode, OptionalExtension, Rows, Statement, ToSql, TransactionBehavior, named_params,
    params,
};
use serde_json::{Value, json};

use crate::wit::errors::Failure;
use crate::wit::store::{Change, Head, Host, KeyRange, Page, Row, ScopeFilter, ScopeKey};

const FORMAT: i64 = 1;
const OPEN_TIMEOUT_MS: u32 = 5000;
/// SQLite does not wait for every kind of lock, so longer waits are a loop of our own.
const LOCK_WAIT: Duration = Duration::from_millis(5);

/// A store in one file, which any number of hosts and Node processes may share.
pub struct SqliteStore {
    db: Connection,
    /// Erased text stays on disk until the log is emptied. Another process may have died just before that.
    log_may_hold_erased_text: bool,
}

impl SqliteStore {
    /// Opens the file, or creates one that only this user can read.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        create_privately(path).map_err(|error| Failure::Other(format!("{}: {error}", path.display())))?;
        Self::prepare(Connection::open(path)?)
    }

    /// A store that ends with the process, for tests and benchmarks.
    pub fn in_memory() -> Result<Self, Failure> {
        Self::prepare(Connection::open_in_memory()?)
    }

    fn prepare(mut db: Connection) -> Result<Self, Failure> {
        db.busy_timeout(LOCK_WAIT)?;
        let (is_new, format) = patiently(OPEN_TIMEOUT_MS, || inspect(&db).map(Some))?;
        match format {
            Some(FORMAT) => {}
            None if is_new => {}
            None => return Err(Failure::Other("the file is another program's SQLite database".into())),
            Some(other) => return Err(Failure::UnsupportedFormat(format!("the file has format {other}"))),
        }
        patiently(OPEN_TIMEOUT_MS, || {
            db.execute_batch(
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
                PRAGMA temp_store = MEMORY; PRAGMA journal_mode = WAL",
            )?;
            if is_new {
                let creating = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
                creating.execute_batch(include_str!("schema.sql"))?;
                creating.commit()?;
            }
            Ok(Some(()))
        })?;
        Ok(Self { db, log_may_hold_erased_text: true })
    }

    /// `None` while another connection is in the way.
    fn finish_erasing(&mut self) -> rusqlite::Result<Option<()>> {
        if self.log_may_hold_erased_text {
            self.log_may_hold_erased_text =
                self.db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        }
        Ok((!self.log_may_hold_erased_text).then_some(()))
    }

    /// The scope's head, and the rows that `find` gives for its id and version, from one snapshot.
    fn page(
        &mut self,
        scope: &ScopeKey,
        sql: &str,
        find: impl for<'a> FnOnce(&'a mut Statement, Option<i64>, u64) -> rusqlite::Result<Rows<'a>>,
    ) -> rusqlite::Result<Option<Page>> {
        self.finish_erasing()?;
        let snapshot = self.db.transaction()?;
        let (id, head) = head_of(&snapshot, scope)?;
        let mut statement = snapshot.prepare_cached(sql)?;
        let rows = find(&mut statement, id, head.version)?
            .mapped(|row| Ok(Row { key: row.get(0)?, version: row.get(1)?, value: row.get(2)? }));
        Ok(Some(Page { head, rows: rows.collect::<Result<_, _>>()? }))
    }

    fn write(
        &mut self,
        Change { scope, expected, head, rows, sweep, .. }: &Change,
    ) -> rusqlite::Result<bool> {
        let writing = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if head_of(&writing, scope)?.1.version != *expected {
            return Ok(false);
        }
        let id: i64 = writing
            .prepare_cached(
                "INSERT INTO carryover_scopes (tenant, user_id, workspace, version, swept, due_at)
                VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                ON CONFLICT DO UPDATE SET version = ?4, swept = ?5, due_at = ?6 RETURNING id",
            )?
            .query_row(
                params![scope.tenant, scope.user, scope.workspace, head.version, head.swept, head.due_at],
                |row| row.get(0),
            )?;
        if *sweep {
            let sql = "DELETE FROM carryover_rows WHERE scope = ? AND version <= ? AND value IS NULL";
            writing.execute(sql, params![id, head.swept])?;
        }
        for row in rows {
            writing
                .prepare_cached(
                    "INSERT INTO carryover_rows (scope, key, version, value) VALUES (?, ?, ?, ?)",
                )?
                .execute(params![id, row.key, row.version, row.value])?;
        }
        writing.commit()?;
        Ok(true)
    }
}

impl Host for SqliteStore {
    fn read(&mut self, scope: ScopeKey, since: u64, limit: u32, timeout_ms: u32) -> Result<Page, Failure> {
        let sql = "SELECT key, version, value FROM carryover_rows WHERE scope = ? AND version > ? ORDER BY version LIMIT ?";
        patiently(timeout_ms, || self.page(&scope, sql, |it, id, _| it.query(params![id, since, limit])))
    }

    fn select(
        &mut self,
        scope: ScopeKey,
        ranges: Vec<KeyRange>,
        limit: u32,
        timeout_ms: u32,
    ) -> Result<Page, Failure> {
        let ranges = Value::from_iter(ranges.iter().map(|it| json!([it.from, it.to, it.since]))).to_string();
        patiently(timeout_ms, || {
            self.page(&scope, include_str!("select.sql"), |it, id, head| {
                it.query(named_params! { ":scope": id, ":head": head, ":ranges": ranges, ":limit": limit })
            })
        })
    }

    fn commit(&mut self, change: Change, timeout_ms: u32) -> Result<bool, Failure> {
        let applied = patiently(timeout_ms, || self.write(&change).map(Some))?;
        if applied && change.erase {
            self.log_may_hold_erased_text = true;
            patiently(timeout_ms, || self.finish_erasing())?;
        }
        Ok(applied)
    }

    fn list_scopes(&mut self, filter: ScopeFilter, timeout_ms: u32) -> Result<Vec<ScopeKey>, Failure> {
        // Only the fields that are set are named, so that SQLite can use an index.
        let tests = [
            filter.tenant.as_ref().map(|tenant| (" AND tenant = ?", tenant as &dyn ToSql)),
            filter.user.as_ref().map(|user| (" AND user_id = ?", user as &dyn ToSql)),
            filter.due_by.as_ref().map(|due_by| (" AND due_at <= ?", due_by as &dyn ToSql)),
        ];
        let (conditions, values): (String, Vec<_>) = tests.into_iter().flatten().unzip();
        let sql = format!("SELECT tenant, workspace, user_id FROM carryover_scopes WHERE true{conditions}");
        patiently(timeout_ms, || {
            let mut select = self.db.prepare_cached(&sql)?;
            let scopes = select.query_map(values.as_slice(), |row| {
                Ok(ScopeKey { tenant: row.get(0)?, workspace: row.get(1)?, user: row.get(2)? })
            })?;
            scopes.collect::<Result<_, _>>().map(Some)
        })
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(error: rusqlite::Error) -> Self {
        Self::Other(error.to_string())
    }
}

/// Whether the database is empty, and its format if it is one of ours.
fn inspect(db: &Connection) -> rusqlite::Result<(bool, Option<i64>)> {
    let sql = "SELECT count(*) = 0, count(*) FILTER (WHERE name = 'carryover_format') FROM sqlite_master";
    let (is_empty, is_ours): (bool, bool) = db.query_row(sql, [], |row| row.try_into())?;
    let format = || db.query_row("SELECT max(version) FROM carryover_format", [], |row| row.get(0));
    Ok((is_empty, if is_ours { format()? } else { None }))
}

/// The scope's id, if it has one yet, and its head.
fn head_of(db: &Connection, scope: &ScopeKey) -> rusqlite::Result<(Option<i64>, Head)> {
    let mut select = db.prepare_cached(
        "SELECT id, version, swept, due_at FROM carryover_scopes WHERE tenant = ? AND user_id = ? AND workspace = ?",
    )?;
    let found = select.query_row([&scope.tenant, &scope.user, &scope.workspace], |row| row.try_into());
    let (id, version, swept, due_at) = found.optional()?.unwrap_or_default();
    Ok((id, Head { version, swept, due_at }))
}

/// Tries until it gets something, for as long as other connections' locks are all that is in the way.
fn patiently<T>(
    timeout_ms: u32,
    mut attempt: impl FnMut() -> rusqlite::Result<Option<T>>,
) -> Result<T, Failure> {
    let deadline = Instant::now() + Duration::from_millis(timeout_ms.into());
    loop {
        match attempt() {
            Ok(Some(done)) => return Ok(done),
            Err(error) if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) => {
                return Err(error.into());
            }
            _ if Instant::now() >= deadline => return Err(Failure::TimedOut),
            _ => thread::sleep(LOCK_WAIT),
        }
    }
}

/// It never opens an existing file, because closing that would drop the locks that SQLite holds on it.
fn create_privately(path: &Path) -> io::Result<()> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}
