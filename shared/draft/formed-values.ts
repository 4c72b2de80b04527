// Values of a strict form. A writer leaves out a time's zone or miscounts a UUID's digits, and its draft is lost.
import { own } from '../json'
import { spaced } from '../lint/prose'
import { seededRandom } from '../runs/random'
import { validateArguments } from '../schema/validate'
import type { Field } from './outline'

const DAY_MS = 86_400_000
const PAST = /\b(since|until|after|before|created|updated|modified)\b/

interface Draw {
  now: string
  seed: number
  /** Which of the tool's drafts this is. */
  turn: number
  /** How many dates and times the call holds already. */
  earlier: number
}

/** Undefined where the form is open, or the schema takes none of the usual spellings. */
export function formedValue({ path, type, description, rules }: Field, draw: Draw): string | undefined {
  if (type !== 'string') return undefined
  const { now, seed, turn, earlier } = draw
  const name = spaced(String(path.findLast((step) => typeof step === 'string')))
  const start = /birth|born|\bdob\b/.test(name) ? -12_000 : PAST.test(name) ? -200 : 3
  // Two times of one call share their day, as a meeting's start and end do.
  const days = start + ((seed + turn * 23) % 150) + (rules.format === 'date-time' ? 0 : earlier * 4)
  const date = new Date((Date.parse(now.slice(0, 10)) || Date.now()) + days * DAY_MS).toISOString().slice(0, 10)
  const time = `${10 + ((turn * 3) % 7) + Math.min(earlier, 7)}:${turn % 2 ? '30' : '00'}:00`
  const showsDate = /date|day/.test(name) && /["']\d{4}-\d\d-\d\d["']/.test(description)
  const isDate = showsDate || /YYYY-MM-DD(?![T ]?HH)/i.test(description)
  const spellings: Record<string, string[]> = {
    date: [date],
    'date-time': [`${date}T${time}Z`, `${date}T${time}`],
    time: [`${time}Z`, time],
    uuid: [uuidOf(seededRandom(`${seed} ${turn} ${path.join()}`))],
  }
  const schema = { type: 'object', properties: { value: { type, ...rules } } }
  return own(spellings, String(rules.format ?? (isDate && 'date')))?.find(
    (value) => validateArguments(schema, { value }).length === 0,
  )
}

function uuidOf(random: () => number): string {
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(random() * 16).toString(16))
}
