import { create } from 'zustand'
import type { Method } from '#shared/api/contract'
import { messageOf, UserError } from '#shared/errors'
import { applyEdits, editSchema, fileOf, joinEdits, type Edit } from '#shared/format/edits'
import type { Project } from '#shared/format/project'
import { reuseEqualParts } from '#shared/format/reuse'
import { jsonEqual, unlessEmpty } from '#shared/json'
import { rebaseEdits, type Side } from '#shared/refactor/merge'
import { listNames } from '#shared/text'
import { ask } from '../ui/ask'
import { focusInvalidField } from '../ui/focus'
import { call, onEvent, type Input, type Output } from './engine'
import { writeKeptWork } from './kept-work'
import { currentProject, remember, useProjectStore } from './project'

const PAUSE_MS = 300

export const useSaving = create<{ isSaved: boolean; error: string | null }>(() => ({ isSaved: true, error: null }))

let sending: Edit[] = []
let waiting: Edit[] = []
let timer: number | undefined
let queue: Promise<unknown> = Promise.resolve()

/** Unsaved edits are kept under a name of this tab's own, from where the next one to open the project takes them up. */
const UNSAVED = `unsaved:${crypto.randomUUID()}`

function noteUnsaved(): void {
  const unsaved = [...sending, ...waiting]
  remember(UNSAVED, unlessEmpty(unsaved))
  useSaving.setState({ isSaved: unsaved.length === 0 })
}

function showFiles(files: Project): void {
  const project = applyEdits(files, [...sending, ...waiting])
  useProjectStore.setState({ project: reuseEqualParts(currentProject(), project) })
}

onEvent('project', ({ project }) => showFiles(project))

/** Shows edits at once, and saves them when typing pauses. */
export function applyAndSave(edits: Edit[]): void {
  useProjectStore.setState({ project: applyEdits(currentProject(), edits) })
  waiting = joinEdits(waiting, edits) ?? [...waiting, ...edits]
  noteUnsaved()
  clearTimeout(timer)
  timer = setTimeout(() => void save(), PAUSE_MS)
}

export function recoverUnsaved(): void {
  waiting = []
  useSaving.setState({ isSaved: true, error: null })
  takeUpUnsaved()
}

export function takeUpUnsaved(): void {
  const { kept, isTrusted } = useProjectStore.getState()
  for (const { name, value } of kept.values()) {
    const edits = name.startsWith('unsaved') ? editSchema.array().safeParse(value).data : undefined
    // The entry may have come with a stranger's folder, and code may lie outside it.
    if (!edits || (!isTrusted && edits.some(({ kind }) => kind === 'source'))) continue
    if (name === UNSAVED && !useSaving.getState().isSaved) continue
    applyAndSave(edits)
    if (name !== UNSAVED) remember(name, undefined)
  }
}

export async function discardUnsaved(): Promise<void> {
  waiting = []
  noteUnsaved()
  useSaving.setState({ error: null })
  showFiles(await call('project.read', {}))
}

/** Resolves to false where the edits could not be saved. They are kept, and the window says why. */
export function save(): Promise<boolean> {
  clearTimeout(timer)
  const saved = queue.then(async () => {
    if (waiting.length === 0) return true
    ;[sending, waiting] = [waiting, []]
    const error = await send().then(() => null, messageOf)
    if (error !== null) waiting = [...sending, ...waiting]
    sending = []
    noteUnsaved()
    // The window is about to say that the edits are kept, so they must be on disk first.
    if (error !== null) await writeKeptWork()
    // The user may have discarded them meanwhile.
    useSaving.setState({ error: waiting.length > 0 ? error : null })
    return error === null
  })
  queue = saved
  return saved
}

async function send(overwrite = false): Promise<void> {
  const { clashes, problems } = await call('project.save', { edits: sending, overwrite })
  if (!jsonEqual(problems, currentProject().problems))
    useProjectStore.setState({ project: { ...currentProject(), problems } })
  if (clashes.length === 0) return
  const files = await call('project.read', {})
  const pending = (): Edit[] => [...sending, ...waiting]
  const merged = rebaseEdits(files, pending())
  // The project does not show every file, so some clashes can only be settled for the whole file.
  const canMerge = !jsonEqual(merged.edits, pending())
  const conflicts = canMerge ? merged.conflicts : clashes
  const side = conflicts.length > 0 ? await askForSide(listNames(conflicts)) : 'mine'
  if (side === null) throw new UserError(`${listNames(conflicts)} changed on disk while you were editing.`)
  const isKept = (edit: Edit): boolean => side === 'mine' || !clashes.includes(fileOf(edit))
  ;[sending, waiting] = [canMerge ? rebaseEdits(files, pending(), side).edits : pending().filter(isKept), []]
  showFiles(files)
  return send(!canMerge && side === 'mine')
}

export function askForSide(subject: string): Promise<Side | null> {
  return ask<Side>({
    title: 'Changed outside Callsheet',
    message: `${subject} changed on disk while you were editing the same thing here. Which version of it should stay? All other changes of both sides are kept.`,
    choices: [
      { value: 'theirs', label: 'Use the file’s version' },
      { value: 'mine', label: 'Keep my edit', variant: 'primary' },
    ],
  })
}

/** Saves the latest keystrokes, and then asks the engine. */
export async function callSaved<M extends Method>(method: M, input: Input<M>): Promise<Output<M>> {
  if (focusInvalidField()) throw new UserError('Nothing was started, since a box held text that is not valid.')
  if (!(await save())) throw new UserError(`Your edits are not saved. ${useSaving.getState().error}`)
  return call(method, input)
}
