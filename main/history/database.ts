import type Database from 'libsql'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { UserError } from '#shared/errors'
import { writeText } from '../project/files'

export const HISTORY_FILE = '.callsheet/history.db'

/** Each entry takes the schema one version up. A released entry never changes. */
const MIGRATIONS = [
  `CREATE TABLE runs (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     kind TEXT NOT NULL,
     status TEXT NOT NULL,
     pid INTEGER NOT NULL,
     started_at TEXT NOT NULL,
     finished_at TEXT,
     options TEXT NOT NULL,
     planned INTEGER NOT NULL,
     stop_reason TEXT,
     variants TEXT NOT NULL DEFAULT '{}',
     report TEXT,
     snapshot TEXT NOT NULL
   );
   CREATE TABLE trials (
     id INTEGER PRIMARY KEY,
     run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
     case_id TEXT NOT NULL,
     variant TEXT NOT NULL,
     model TEXT NOT NULL,
     repeat INTEGER NOT NULL,
     status TEXT NOT NULL,
     trial TEXT NOT NULL,
     exchanges TEXT NOT NULL,
     UNIQUE (run_id, case_id, variant, model, repeat)
   );`,
]

export function openDatabase(projectDir: string): Database.Database {
  const ignoreFile = join(projectDir, '.callsheet/.gitignore')
  if (!existsSync(ignoreFile)) writeText(ignoreFile, '*\n')
  // Loaded here, so that commands which keep no history do not pay for the native module.
  const Sqlite = createRequire(import.meta.url)('libsql') as typeof Database
  const database = new Sqlite(join(projectDir, HISTORY_FILE))
  try {
    // With a write-ahead log a commit survives the death of the process, and a second process can read meanwhile.
    database.exec(
      'PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON',
    )
    migrate(database)
    return database
  } catch (error) {
    database.close()
    throw error
  }
}

function migrate(database: Database.Database): void {
  const version = (): number => (database.prepare('PRAGMA user_version').get() as { user_version: number }).user_version
  if (version() > MIGRATIONS.length)
    throw new UserError(`${HISTORY_FILE} was written by a newer Callsheet. Update Callsheet to read it.`)
  if (version() === MIGRATIONS.length) return
  // Read again under the lock: another process may have got there first.
  database
    .transaction(() => {
      for (const migration of MIGRATIONS.slice(version())) database.exec(migration)
      database.exec(`PRAGMA user_version = ${MIGRATIONS.length}`)
    })
    .immediate()
}
