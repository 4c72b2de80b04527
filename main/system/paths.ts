import { homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** A file that ships with Callsheet. This module lies two folders deep, both as source and in the build. */
export function packagePath(...segments: string[]): string {
  return join(fileURLToPath(import.meta.url), '../../..', ...segments)
}

/** Writes out a leading `~`, as a shell would. Nothing else does so for a path typed in the window, in quotes or on Windows. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => homedir())
}

/** Where preferences and stored keys live. `CALLSHEET_HOME` moves them, for tests and portable installs. */
export function profileDir(): string {
  const { CALLSHEET_HOME, APPDATA, XDG_CONFIG_HOME } = process.env
  if (CALLSHEET_HOME) return expandHome(CALLSHEET_HOME)
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support/Callsheet')
  return join(APPDATA ?? XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'Callsheet')
}

/** Where new projects and copies of examples go unless the user chooses a folder. */
export function projectsDir(): string {
  return process.env.CALLSHEET_HOME ? join(profileDir(), 'projects') : join(homedir(), 'Callsheet')
}
