import { UserError, type Problem } from '../errors'
import { own } from '../json'
import { entryOf, memoize } from '../maps'
import { suggest } from '../text'
import { expectedTools, type Case } from './case'
import type { Links, SourceChanges } from './link'
import type { Settings } from './settings'
import type { Tool } from './tool'
import type { Variant } from './variant'

/** Everything in a project's folder that could be read. Values are as written: no default is filled in. */
export interface Project {
  settings: Settings
  tools: Record<string, Tool>
  suites: Record<string, Case[]>
  variants: Record<string, Variant>
  links?: Links
  /** What the linked sources have changed, once they are read. It is merged into the rest, saved or not. */
  sourceChanges?: SourceChanges
  /** The text of the files that `code` bodies name, by their paths from the project's folder. */
  sources: Record<string, string>
  /** For each of those that imports more of the user's files: a digest of each such file, by its real path. */
  imports?: Record<string, Record<string, string>>
  problems: Problem[]
}

export function allCases(project: Pick<Project, 'suites'>): Case[] {
  return Object.values(project.suites).flat()
}

export function casesById(project: Pick<Project, 'suites'>): Map<string, Case> {
  return new Map(allCases(project).map((testCase) => [testCase.id, testCase]))
}

export function allTags(project: Pick<Project, 'suites'>): string[] {
  return [...new Set(allCases(project).flatMap(({ tags = [] }) => tags))].sort()
}

export function toolNamed({ tools }: Pick<Project, 'tools'>, id: string): Tool {
  const tool = own(tools, id)
  if (!tool) throw new UserError(`There is no tool \`${id}\`.${suggest(id, Object.keys(tools))}`)
  return tool
}

export function findCase(project: Project, id: string): { suite: string; index: number; testCase: Case } | undefined {
  for (const [suite, cases] of Object.entries(project.suites)) {
    const index = cases.findIndex((testCase) => testCase.id === id)
    if (index >= 0) return { suite, index, testCase: cases[index]! }
  }
  return undefined
}

/** Indexed once for each state of a suite, since the window asks whenever it shows a tool. */
const byExpectedTool = memoize((suite: Case[]) => {
  const index = new Map<string, Case[]>()
  for (const testCase of suite) for (const id of expectedTools(testCase)) entryOf(index, id, () => []).push(testCase)
  return index
})

export function casesExpecting({ suites }: Pick<Project, 'suites'>, tool: string): Case[] {
  return Object.values(suites).flatMap((suite) => byExpectedTool(suite).get(tool) ?? [])
}

/** A file with a mistake gives the project no item, but its ID is taken all the same. */
export function takenIds(project: Project, folder: 'tools' | 'variants' | 'links'): string[] {
  const itemFile = new RegExp(`^${folder}/(.+)\\.yaml$`)
  return [
    ...Object.keys(project[folder] ?? {}),
    ...project.problems.flatMap(({ file }) => itemFile.exec(file)?.[1] ?? []),
  ]
}

/** The mistakes that a job would meet: those in other variants, or in cases that it does not use, do no harm. */
export function problemsInUse({ problems }: Project, variants: string[], usesCases: boolean): Problem[] {
  return problems.filter(({ file }) =>
    file.startsWith('variants/')
      ? variants.some((name) => file === `variants/${name}.yaml`)
      : usesCases || !file.startsWith('cases/'),
  )
}

export function formatProblem({ file, line, message }: Problem): string {
  return `${file}:${line}: ${message}`
}
