import { create } from 'zustand'
import { baseOfDraft, draftOf, dropDraft, setDraft } from '../../state/drafts'
import { callSaved } from '../../state/saving'
import { ask } from '../../ui/ask'

/** Counts saves, since one that changes only a comment leaves the project as it was. */
export const useSaves = create<number>(() => 0)

/** Writes what was typed on a file's page. */
export async function saveFile(file: string, overwrite = false): Promise<void> {
  const after = draftOf(file)
  if (after === undefined) return
  const { clashes } = await callSaved('project.save', {
    edits: [{ kind: 'source', file, before: baseOfDraft<string>(file) ?? null, after }],
    overwrite,
  })
  if (clashes.length === 0) {
    useSaves.setState((saves) => saves + 1, true)
    // What was typed during the save stays, as an edit of the new text.
    const typed = draftOf(file)
    dropDraft(file)
    if (typed !== undefined && typed !== after) setDraft(file, typed, after)
    return
  }
  const answer = await ask({
    title: 'Changed outside Callsheet',
    message: `\`${file}\` changed on disk since you began to edit it.`,
    choices: [{ value: 'mine', label: 'Overwrite it', variant: 'danger' }],
  })
  if (answer) await saveFile(file, true)
}
