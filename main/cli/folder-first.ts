import type { Command } from 'commander'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import { expandHome } from '../system/paths'

/** Also after `--flag=`, where no shell does it. */
function withHome(arg: string): string {
  const [flag = ''] = /^--[\w-]+=/.exec(arg) ?? []
  return flag + expandHome(arg.slice(flag.length))
}

/**
 * Moves a project's folder ahead of the flags. In `run --case x DIR` or `run --replay DIR`, a flag that takes several
 * values, or an optional one, would otherwise swallow it.
 */
export function withFolderFirst(program: Command, [name = '', ...typed]: string[]): string[] {
  const args = typed.map(withHome)
  const command = program.commands.find((candidate) => candidate.name() === name)
  if (command?.registeredArguments[0]?.name() !== 'dir') return [name, ...args]
  const needsValue = (flag?: string): boolean => command.options.some(({ long, required }) => required && long === flag)
  const at = args.findIndex((arg, index) => !needsValue(args[index - 1]) && existsSync(join(arg, SETTINGS_FILE)))
  return at < 0 ? [name, ...args] : [name, args[at]!, ...args.toSpliced(at, 1)]
}
