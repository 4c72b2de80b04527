import { Copy, FileCode, FolderInput, PencilLine, Play, Trash2 } from 'lucide-react'
import { createElement } from 'react'
import { expectedTools, type Case, type ExpectedCall } from '#shared/format/case'
import { caseEdit, newCaseEdit } from '#shared/format/edits'
import { suiteFile, suiteIdProblem, suiteNamed } from '#shared/format/suite-files'
import { allCases, findCase } from '#shared/format/project'
import { NO_PARAMETERS } from '#shared/format/tool'
import { own } from '#shared/json'
import { uniqueName } from '#shared/names'
import { starterExpectation } from '#shared/matchers/starter-expectation'
import { starterArguments } from '#shared/schema/form'
import { cursorAt, type SchemaCursor } from '#shared/schema/navigate'
import { edit } from '../../state/editing'
import { currentPage, firstPage, isSamePage, openPage } from '../../state/navigation'
import { currentProject } from '../../state/project'
import { askText, showDialog } from '../../ui/ask'
import type { MenuItems } from '../../ui/menu'
import { runCases } from '../results/run'
import { NewCaseDialog, type NewCase } from './new-case'

const DEFAULT_SUITE = 'main'

function caseIds(): string[] {
  return allCases(currentProject()).map(({ id }) => id)
}

export function schemaOfTool(id: string): SchemaCursor {
  return cursorAt(own(currentProject().tools, id)?.parameters ?? NO_PARAMETERS)
}

/** A call to be made, where `starterCall` is one to be expected. */
export function starterInvocation(tool: string): NonNullable<Case['call']> {
  return { tool, args: starterArguments(schemaOfTool(tool)) }
}

export function starterCall(tool: string): ExpectedCall {
  return { tool, args: starterExpectation(schemaOfTool(tool)) }
}

/** Adds a case after the one that is open, or else at the end of the first suite. Its ID is made unique. */
export function addCase(testCase: Case, beside = currentPage().kind === 'case' ? currentPage().id : undefined): string {
  const project = currentProject()
  const neighbour = beside === undefined ? undefined : findCase(project, beside)
  const suite = neighbour?.suite ?? Object.keys(project.suites)[0] ?? DEFAULT_SUITE
  const id = uniqueName(testCase.id, caseIds())
  edit(`Create ${id}`, [newCaseEdit(suite, { ...testCase, id }, neighbour && neighbour.index + 1)], {
    open: { kind: 'case', id },
  })
  return id
}

/** The tool of the open page, since cases come in batches for one tool. */
function likelyTool(): string {
  const project = currentProject()
  const { kind, id = '' } = currentPage()
  const neighbour = kind === 'case' ? findCase(project, id)?.testCase : undefined
  const near = kind === 'tool' ? id : neighbour && expectedTools(neighbour)[0]
  return near ?? Object.keys(project.tools).sort()[0] ?? ''
}

export async function newCase(tool = likelyTool()): Promise<void> {
  const answer = await showDialog<NewCase | null>((close) => createElement(NewCaseDialog, { tool, close }))
  if (!answer) return
  const calls = answer.tool === '' ? [] : [starterCall(answer.tool)]
  const id = addCase({ id: answer.id, input: answer.input, expect: { calls } })
  openPage({ kind: 'case', id }, ...(answer.input === '' ? [] : ['expected-call']), 'request')
}

function caseIdProblem(id: string, newId: string): string | undefined {
  return newId !== id && caseIds().includes(newId) ? 'Another case has that name.' : undefined
}

function renameCase(id: string, newId: string): void {
  const project = currentProject()
  edit(`Rename ${id}`, [caseEdit(project, id, { ...findCase(project, id)!.testCase, id: newId })], {
    open: { kind: 'case', id: newId },
  })
}

export async function askToRenameCase(id: string): Promise<void> {
  const newId = await askText({
    title: `Rename ${id}`,
    label: 'Name',
    action: 'Rename',
    initial: id,
    check: (text) => caseIdProblem(id, text),
  })
  if (newId !== null && newId !== id) renameCase(id, newId)
}

async function moveCase(id: string): Promise<void> {
  const { suite: initial, testCase } = findCase(currentProject(), id)!
  const hint = 'A suite is a file in `cases/`. A new name, such as `billing/refunds`, starts a new one.'
  const suites = Object.keys(currentProject().suites)
  const name = await askText({
    title: `Move ${id}`,
    label: 'Suite',
    action: 'Move',
    initial,
    hint,
    check: (text) => (suites.includes(text) ? undefined : suiteIdProblem(text)),
  })
  const suite = name === null ? initial : suiteNamed(name, suites)
  if (suite !== initial) edit(`Move ${id}`, [caseEdit(currentProject(), id, null), newCaseEdit(suite, testCase)])
}

function removeCase(id: string): void {
  const ids = caseIds()
  const next = ids[ids.indexOf(id) + 1] ?? ids[ids.indexOf(id) - 1]
  const page = next === undefined ? firstPage() : { kind: 'case', id: next }
  const open = isSamePage(currentPage(), { kind: 'case', id }) ? page : undefined
  edit(`Delete ${id}`, [caseEdit(currentProject(), id, null)], { open, announce: `Deleted \`${id}\`.` })
}

export function caseMenu(id: string): MenuItems {
  const found = (): NonNullable<ReturnType<typeof findCase>> => findCase(currentProject(), id)!
  return () => [
    { label: 'Run this case', icon: Play, run: () => runCases([id]) },
    'separator',
    { label: 'Rename…', icon: PencilLine, shortcut: 'F2', run: () => askToRenameCase(id) },
    { label: 'Duplicate', icon: Copy, run: () => addCase(found().testCase, id) },
    { label: 'Move to a suite…', icon: FolderInput, run: () => moveCase(id) },
    {
      label: 'Edit as YAML',
      icon: FileCode,
      run: () => openPage({ kind: 'file', id: suiteFile(found().suite), tab: `id: ${id}` }),
    },
    'separator',
    { label: 'Delete', icon: Trash2, isDanger: true, run: () => removeCase(id) },
  ]
}
