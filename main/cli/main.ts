import { Command, CommanderError } from 'commander'
import { messageOf, UserError } from '#shared/errors'
import { description, version } from '../../package.json'
import { registerApply } from './commands/apply'
import { registerCoach } from './commands/coach'
import { registerDraft } from './commands/draft'
import { registerExport } from './commands/export'
import { registerHistory } from './commands/history'
import { registerImport } from './commands/import'
import { registerLint } from './commands/lint'
import { registerModels } from './commands/models'
import { registerProject } from './commands/project'
import { registerCompare, registerRun } from './commands/run'
import { registerSync } from './commands/sync'
import { withFolderFirst } from './folder-first'
import { limitHeapOnceLarge } from './heap'
import { EXIT, hasWritten, plain, printJson } from './terminal'

// Files in commands/ only declare flags, and import their work when it is asked for. That keeps `--help` quick.
const program = new Command('callsheet')
  .description(description)
  .version(version)
  .exitOverride()
  .showSuggestionAfterError()
for (const register of [
  registerProject,
  registerRun,
  registerCompare,
  registerHistory,
  registerExport,
  registerImport,
  registerSync,
  registerApply,
  registerLint,
  registerCoach,
  registerDraft,
  registerModels,
]) {
  register(program)
}

limitHeapOnceLarge()

// A reader such as `head` may leave early.
process.stdout.on('error', () => {})

const args = withFolderFirst(program, process.argv.length > 2 ? process.argv.slice(2) : ['open'])
program.parseAsync(args, { from: 'user' }).catch(async (error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.passed : EXIT.usage
  else {
    console.error(error instanceof UserError ? `error: ${plain(error.message)}` : error)
    process.exitCode = error instanceof UserError ? EXIT.usage : EXIT.incomplete
  }
  // A script that asked for JSON gets one document, whatever happened.
  if (process.exitCode !== EXIT.passed && args.includes('--json') && !hasWritten())
    await printJson({ version: 1, error: messageOf(error).replace(/^error: /, '') })
})
