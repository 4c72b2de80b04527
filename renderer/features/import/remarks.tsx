import type { ReactNode } from 'react'
import type { BadItem } from '#shared/import/found'
import type { PlannedItem, Resolution } from '#shared/import/plan'
import { count } from '#shared/text'
import { Notice } from '../../ui/notice'
import { Segmented } from '../../ui/tabs'
import { Prose, type Tone } from '../../ui/text'
import type { ChoiceProps } from './options'

const MOST_SHOWN = 200

export const RESOLUTION_OPTIONS: { value: Resolution; label: string }[] = [
  { value: 'skip', label: 'Skip' },
  { value: 'replace', label: 'Replace' },
  { value: 'keep-both', label: 'Keep both' },
]

function Sentences({ tone, title, sentences }: { tone: Tone; title: string; sentences: string[] }): ReactNode {
  return (
    sentences.length > 0 && (
      <Notice tone={tone}>
        <ul className="import-remarks" aria-label={title} tabIndex={0}>
          {sentences.slice(0, MOST_SHOWN).map((sentence, index) => (
            <li key={index}>
              <Prose text={sentence} />
            </li>
          ))}
          {sentences.length > MOST_SHOWN && <li>And {sentences.length - MOST_SHOWN} more.</li>}
        </ul>
      </Notice>
    )
  )
}

export function Remarks({ bad, notes }: { bad: BadItem[]; notes: string[] }): ReactNode {
  const refusals = bad.map(({ where, message }) => `\`${where}\` cannot come in. ${message}`)
  return (
    <>
      <Sentences tone="warning" title="Bad items" sentences={refusals} />
      <Sentences tone="neutral" title="Notes" sentences={notes} />
    </>
  )
}

/** Settles every clash at once. One alone is settled in its own row. */
export function Clashes({ items, choices, onChoose }: ChoiceProps & { items: PlannedItem[] }): ReactNode {
  const clashes = items.filter(({ existing, outcome }) => existing && outcome !== 'left-out').length
  const forAll = (
    <Segmented<Resolution | ''>
      label="For all clashes"
      options={RESOLUTION_OPTIONS}
      value={(!choices.resolutions?.size && choices.onClash) || ''}
      onChange={(onClash) => onChoose({ onClash: onClash || undefined, resolutions: undefined })}
    />
  )
  return (
    clashes > 1 && (
      <Notice tone="accent" controls={forAll}>
        {`The project has other content under the names of ${count(clashes, 'item')}. Choose for each, or for all:`}
      </Notice>
    )
  )
}
