import { resolve } from 'node:path'
import type { exportApi, ExportOptions } from '#shared/api/export'
import { UserError } from '#shared/errors'
import { formatProblem } from '#shared/format/project'
import type { ExportPlan } from '../exchange/export/folder'
import type { Handlers, Session } from './session'

async function planFor({ workspace }: Session, options: ExportOptions, out: string): Promise<ExportPlan> {
  // A tool whose file cannot be read is missing from the project, and its exported module would be removed.
  const unused = options.tests ? /^variants\// : /^(cases|variants)\//
  const broken = workspace.project.problems.find(({ file }) => !unused.test(file))
  if (broken) throw new UserError(`Mend this mistake first. ${formatProblem(broken)}`)
  const { ExportPlan } = await import('../exchange/export/folder')
  return ExportPlan.make(workspace, options, resolve(workspace.dir, out))
}

export const exportHandlers: Handlers<typeof exportApi> = {
  'export.preview': async ({ options, ...wanted }, { workspace }) =>
    (await import('../exchange/export/export')).previewExport(workspace, options, wanted),
  'export.check': async ({ options, out }, session) => (await planFor(session, options, out)).report,
  'export.save': async ({ options, out, force }, session) => (await planFor(session, options, out)).save(force),
  'export.writeZod': async ({ parameters }) => (await import('../exchange/export/zod/convert')).zodView(parameters),
  'export.readZod': async ({ source, current }) =>
    (await import('../exchange/export/zod/convert')).fromZod(source, current),
}
