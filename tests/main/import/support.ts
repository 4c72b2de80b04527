import { readSource } from '#main/import/read'
import { planImport } from '#shared/import/plan'
import { defaultSuite, type Source } from '#shared/import/source'
import { openWorkspace } from '../../support/engine'

/** Reads a source and saves all of it into the project, as the command line and the window do. */
export async function importInto(dir: string, source: Source, options = {}, choices = {}) {
  const workspace = openWorkspace(dir)
  const found = await readSource(workspace, source, options)
  const plan = planImport(workspace.project, found, { suite: defaultSuite(source), ...choices })
  workspace.save(plan.edits)
  return { workspace, found, plan, project: workspace.project }
}

export const jsonLines = (...records: unknown[]) => records.map((record) => JSON.stringify(record)).join('\n')
