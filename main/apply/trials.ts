// Tries the ways to write each change, and keeps those after which the source reads exactly as intended.
import { UserError } from '#shared/errors'
import type { LinkedFile } from './linked-files'
import { fieldKey, type Change } from './places'
import { halvesOf } from './probe'
import { flawsIn, type Flaw } from './proof'
import type { Rehearsal } from './rehearsal'
import { keyOf, overlap, type Rewrite, type Splice } from './text/splices'

/** Changes that share a text stand or fall together. */
interface Attempt {
  changes: Change[]
  splices: Rewrite
}

export class Trials {
  readonly changes = new Set<Change>()
  readonly splices: Splice[] = []
  /** Why the first way failed, for each change that had one fail. */
  readonly flaws = new Map<Change, Flaw>()
  /** The keys of the fields that differ though nothing was changed. */
  readonly unsteady = new Set<string>()
  #checked = new Set<LinkedFile>()

  constructor(private readonly rehearsal: Rehearsal) {}

  /** One reading tries a way of every change at once. */
  async tryWays(ways: Map<Change, Rewrite[]>): Promise<void> {
    const lists = Array.from(ways, ([change, list]) => {
      const distinct = new Map(list.map((rewrite) => [rewrite.map(keyOf).join(), rewrite]))
      return { change, list: [...distinct.values()] }
    })
    for (let round = 0; ; round++) {
      const open = lists.filter(({ change, list }) => list[round] && !this.changes.has(change))
      if (open.length === 0) return
      await this.#sift(joined(open.map(({ change, list }) => ({ changes: [change], splices: [...list[round]!] }))))
    }
  }

  async #sift(attempts: Attempt[]): Promise<void> {
    if (attempts.length === 0) return
    const flaws = await this.#flawsOf(attempts)
    if (flaws.length === 0) {
      for (const { changes, splices } of attempts) {
        this.splices.push(...splices)
        for (const change of changes) this.changes.add(change)
      }
      return
    }
    const flawIn = ({ changes }: Attempt, isOwn: boolean): Flaw | undefined =>
      flaws.find(({ field }) =>
        changes.some((change) => field && (isOwn ? fieldKey(field) === fieldKey(change) : field.tool === change.tool)),
      )
    const rivalsOf = (attempt: Attempt): Attempt[] =>
      attempts.filter((other) => other !== attempt && other.changes[0]!.tool === attempt.changes[0]!.tool)
    const isGuilty = (attempt: Attempt): boolean =>
      flawIn(attempt, true)
        ? !rivalsOf(attempt).some((other) => flawIn(other, true))
        : flawIn(attempt, false) !== undefined && rivalsOf(attempt).length === 0
    const guilty = attempts.length === 1 ? attempts : attempts.filter(isGuilty)
    for (const attempt of guilty)
      for (const change of attempt.changes)
        if (!this.flaws.has(change))
          this.flaws.set(change, flawIn(attempt, true) ?? flawIn(attempt, false) ?? flaws[0]!)
    const rest = attempts.filter((attempt) => !guilty.includes(attempt))
    // One change in a docstring can spoil another, so one suspect of each tool is tried apart from the others.
    const suspects = [false, true].flatMap((isOwn) =>
      rest.filter((attempt) => flawIn(attempt, isOwn) && !rivalsOf(attempt).some((other) => guilty.includes(other))),
    )
    const apart = [...new Map(suspects.map((attempt) => [attempt.changes[0]!.tool, attempt])).values()]
    const groups =
      guilty.length + apart.length > 0 ? [rest.filter((attempt) => !apart.includes(attempt)), apart] : halvesOf(rest)
    for (const group of groups) await this.#sift(group)
  }

  async #flawsOf(attempts: Attempt[]): Promise<Flaw[]> {
    const added = attempts.flatMap(({ splices }) => splices)
    const splices = [...this.splices, ...added]
    if (added.length === 0 || overlap(splices)) return [{ message: 'Another change rewrites the same text.' }]
    const changes = [...this.changes, ...attempts.flatMap((attempt) => attempt.changes)]
    const readings = await this.rehearsal.read(splices, this.rehearsal.concernedBy(added))
    const isStray = ({ field }: Flaw): boolean =>
      !field || !changes.some((change) => fieldKey(change) === fieldKey(field))
    const suspect = readings.filter((reading) => flawsIn([reading], changes, this.unsteady).some(isStray))
    await this.checkUnchanged(suspect.map(({ linked }) => linked))
    return flawsIn(readings, changes, this.unsteady)
  }

  /** Reads the copy as it is, so that no change is blamed for what happens without it. */
  async checkUnchanged(files: LinkedFile[]): Promise<void> {
    const unchecked = files.filter((linked) => !this.#checked.has(linked) && this.#checked.add(linked))
    for (const { field, message } of flawsIn(await this.rehearsal.read([], unchecked), [], this.unsteady)) {
      if (!field)
        throw new UserError(
          `Nothing was written, since the changes cannot be tried in a temporary copy. There, ${message}`,
        )
      this.unsteady.add(fieldKey(field))
    }
  }
}

function joined(attempts: Attempt[]): Attempt[] {
  const owners = new Map<string, Attempt>()
  return attempts.filter((attempt) => {
    // Many changes may need one import or heading, and are not bound together by that.
    const keys = attempt.splices.filter(({ order, isImport }) => order === undefined && !isImport).map(keyOf)
    const owner = keys.map((key) => owners.get(key)).find(Boolean)
    owner?.changes.push(...attempt.changes)
    owner?.splices.push(...attempt.splices)
    for (const key of keys) owners.set(key, owner ?? attempt)
    return !owner
  })
}
