import type { Command } from 'commander'
import { wholeNumber, withFolder } from '../flags'
import type { OpenFlags } from '../open'
import { plain } from '../terminal'

export function registerProject(program: Command): void {
  program
    .command('open')
    .description('open the app (also what a bare `callsheet` does)')
    .argument('[dir]', 'the project’s folder (default: this one, if it is a project)')
    .option('--web', 'serve the app to a browser')
    .option('--port <n>', 'the port for --web (default: any free one)', wholeNumber)
    .action(async (dir: string | undefined, flags: OpenFlags) => (await import('../open')).openCommand(dir, flags))

  withFolder(program.command('init').description('start a project'))
    .option('--example <name>', 'start from an example, such as weather-calculator')
    .action(async (dir: string, { example }: { example?: string }) => {
      const created = (await import('../../engine/new-project')).createProject(dir, { example })
      console.log(plain(`Started a project in ${created}. Next: callsheet ${example ? 'run' : 'open'} ${dir}`))
    })
}
