import { resolve } from 'node:path'
import type { exportApi, ExportOptions } from '#shared/api/export'
import { UserError } from '#shared/errors'
import { formatProblem, problemsInUse, type Project } from '#shared/format/project'
import type { ExportPlan } from '../export/folder'
import { packagePath } from '../system/paths'
import type { Handlers, Session } from './session'

function refuseMistake(project: Project, { variant, tests = false }: Partial<ExportOptions>): void {
  const [broken] = problemsInUse(project, variant ? [variant] : [], tests)
  if (broken) throw new UserError(`Mend this mistake first. ${formatProblem(broken)}`)
}

async function planFor({ workspace }: Session, options: ExportOptions, out: string): Promise<ExportPlan> {
  // A tool whose file cannot be read is missing from the project, and its exported module would be removed.
  refuseMistake(workspace.project, options)
  const { ExportPlan } = await import('../export/folder')
  return ExportPlan.make(workspace, options, resolve(workspace.dir, out))
}

export const exportHandlers: Handlers<typeof exportApi> = {
  'export.preview': async ({ options, ...wanted }, { workspace }) =>
    (await import('../export/export')).previewExport(workspace, options, wanted),
  'export.check': async ({ options, out }, session) => (await planFor(session, options, out)).report,
  'export.save': async ({ options, out, force }, session) => (await planFor(session, options, out)).save(force),
  async 'export.serverLaunch'({ variant, tools }, { workspace }) {
    // On the command line, starting a project counts as trusting it.
    workspace.requireTrust('serve its tools')
    refuseMistake(workspace.project, { variant })
    const { toolsToServe } = await import('../export/selection')
    toolsToServe(workspace, { variant, tools })
    const flags = [...(variant ? [`--variant=${variant}`] : []), ...(tools ?? []).map((id) => `--tool=${id}`)]
    return {
      // Full paths, since a client seldom has the user's PATH, and a desktop app brings no `callsheet` command.
      command: process.execPath,
      args: [packagePath('out/main/cli.js'), 'mcp', workspace.dir, ...flags],
      ...(process.versions.electron && { env: { ELECTRON_RUN_AS_NODE: '1' } }),
    }
  },
  'export.writeZod': async ({ parameters }) => (await import('../export/zod/convert')).zodView(parameters),
  'export.readZod': async ({ source, current }) => (await import('../export/zod/convert')).fromZod(source, current),
}
