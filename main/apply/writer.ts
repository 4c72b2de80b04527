// Works out how to write each change: first in the text that is there, then at a site that takes a whole description.
import { relative } from 'node:path'
import type { LeftField } from '#shared/api/apply'
import { jsonEqual } from '#shared/json'
import { fieldName, startsWith } from '#shared/sources/fields'
import { listNames } from '#shared/text'
import { isTwin, parameterOf, type Change, type Field, type Piece, type Place, type Site } from './places'
import { probe, type Landing, type Mark } from './probe'
import type { Rehearsal } from './rehearsal'
import type { SourceIndex } from './source-index'
import { distribute, type Share } from './text/distribute'
import { insert, type Rewrite } from './text/splices'
import { Trials } from './trials'

export type Obstacle = Pick<LeftField, 'reason' | 'message'>

/** A place that is known to feed a change's description. */
interface Feed<Kind extends Place> {
  change: Change
  place: Kind
  at: number
  /** One list for each place. */
  landings: Landing[]
  /** Why it may not be changed. */
  obstacle?: Obstacle
}

const COMPUTED: Obstacle = { reason: 'computed', message: 'The code computes this text, or takes it from a package.' }
const PARTLY_COMPUTED: Obstacle = { reason: 'computed', message: 'The change touches a part that the code computes.' }
const NO_PLACE: Obstacle = {
  reason: 'no-place',
  message: 'No place was found where the source takes this description.',
}
const NOT_YOURS: Obstacle = {
  reason: 'not-yours',
  message: 'The text is in a package, in generated code or outside the linked source.',
}

export class Writer {
  readonly trials: Trials
  /** Where each change's text is, as far as that was found. */
  readonly places = new Map<Change, Place>()
  #obstacles = new Map<Change, Obstacle>()

  constructor(
    private readonly index: SourceIndex,
    private readonly rehearsal: Rehearsal,
  ) {
    this.trials = new Trials(rehearsal)
  }

  async write(changes: Change[]): Promise<void> {
    const mayUseSites = await this.#rewritePieces(changes)
    for (const isFallback of [false, true]) {
      const open = changes.filter((change) => !this.trials.changes.has(change) && !this.#obstacles.has(change))
      await this.#writeAtSites(
        open,
        (change, site) => !site.isFallback === !isFallback && (site.replaces || mayUseSites.has(change)),
      )
    }
    const lost = changes.filter((change) => !this.places.has(change))
    await this.trials.checkUnchanged(lost.map(({ tool }) => this.index.linkedFileOf(tool)))
  }

  /** For a change that was not written. */
  obstacleTo(change: Change): Obstacle {
    const flaw = this.trials.flaws.get(change)
    const notKept = flaw && {
      reason: 'not-kept' as const,
      message: `The text does not survive when it is written here. ${flaw.message}`,
    }
    return this.#obstacles.get(change) ?? notKept ?? (isNew(change) || this.places.has(change) ? NO_PLACE : COMPUTED)
  }

  /** Returns the changes for which a site would overrule no computed or shared text. */
  async #rewritePieces(changes: Change[]): Promise<Set<Change>> {
    const mark =
      (piece: Piece): Mark =>
      (marker) => [insert(piece.file, piece.start, marker)]
    const feeds = await this.#feeds(changes, (change) => this.index.piecesFor(change), mark)
    for (const feed of feeds) {
      const user = await this.index.unlinkedUserOf(feed.change.tool, feed.place)
      const { home } = this.index.linkedFileOf(feed.change.tool)
      if (user) feed.obstacle ??= { reason: 'shared', message: `The text is shared with ${relative(home, user)}.` }
    }
    const feedsOf = (change: Change): Feed<Piece>[] => feeds.filter((feed) => feed.change === change)
    const sharesOf = (change: Change, usable: Feed<Piece>[]): Share[] | undefined =>
      distribute(
        usable.map(({ place, at }) => ({ piece: place, at })),
        change.before ?? '',
        change.after ?? '',
      )
    const unhindered = (change: Change): Feed<Piece>[] => feedsOf(change).filter(({ obstacle }) => !obstacle)
    // Each piece that has to stay moves the shares of the pieces beside it.
    for (let hindered = -1; hindered !== (hindered = feeds.filter(({ obstacle }) => obstacle).length);) {
      const shares = new Map(changes.map((change) => [change, sharesOf(change, unhindered(change))]))
      refuseShared(feeds, ({ change, place }) => shares.get(change)?.find(({ piece }) => piece === place)?.after ?? {})
    }

    const ways = new Map<Change, Rewrite[]>()
    const mayUseSites = new Set<Change>()
    for (const change of changes) {
      const [own, shares] = [feedsOf(change), sharesOf(change, unhindered(change))]
      const hindered = sharesOf(change, own) && own.find(({ obstacle }) => obstacle)
      // Zod 3 writes one `describe` twice into a nullable parameter, and a second one overrules the outer.
      const isEcho =
        own.length > 0 &&
        own.every(({ landings }) => landings.length > 1 && landings.every((landing) => isWithin(landing, change)))
      if (own.length > 0 ? isEcho || own.every(({ place }) => place.isDocstring) : isNew(change))
        mayUseSites.add(change)
      if (shares) ways.set(change, waysOf(change, shares))
      else if (hindered && !isEcho) this.#hinder(hindered)
      else if (own.length > 0 && !mayUseSites.has(change)) this.#obstacles.set(change, PARTLY_COMPUTED)
    }
    await this.trials.tryWays(ways)
    return mayUseSites
  }

  async #writeAtSites(changes: Change[], isWanted: (change: Change, site: Site) => boolean): Promise<void> {
    const sitesFor = (change: Change): Site[] => this.index.sitesFor(change).filter((site) => isWanted(change, site))
    const feeds = await this.#feeds(changes, sitesFor, (site) => site.mark ?? ((marker) => site.write(marker)[0] ?? []))
    refuseShared(feeds, ({ change }) => change.after)
    const ways = new Map<Change, Rewrite[]>()
    for (const change of changes) {
      const own = feeds.filter((feed) => feed.change === change)
      const usable = own.filter(({ obstacle }) => !obstacle)
      if (own.length > 0 && usable.length === 0) this.#hinder(own[0]!)
      ways.set(
        change,
        usable.flatMap(({ place }) => place.write(change.after)),
      )
    }
    await this.trials.tryWays(ways)
  }

  async #feeds<Kind extends Place>(
    changes: Change[],
    placesFor: (change: Change) => Kind[],
    markOf: (place: Kind) => Mark,
  ): Promise<Feed<Kind>[]> {
    const candidates = changes.flatMap((change) => placesFor(change).map((place) => ({ change, place })))
    const results = await probe(
      this.rehearsal,
      candidates.map(({ place }) => markOf(place)),
    )
    const feeds: Feed<Kind>[] = []
    for (const [index, { change, place }] of candidates.entries()) {
      const landings = results[index]!
      const own = landings.find((landing) => isSameField(landing, change))
      if (!own) continue
      const obstacle = (await this.index.isUsersOwn(change.tool, place.file)) ? undefined : NOT_YOURS
      feeds.push({ change, place, at: own.at, landings, obstacle })
      if (!this.places.has(change)) this.places.set(change, place)
    }
    return feeds
  }

  #hinder({ change, place, obstacle }: Feed<Place>): void {
    this.places.set(change, place)
    this.#obstacles.set(change, obstacle!)
  }
}

/** LangChain makes a description up from the name, where the source gives none. */
function isNew({ tool: { definition }, path, before = '' }: Change): boolean {
  return !before.trim() || (path.length === 1 && [definition.name, `${definition.name} tool`].includes(before))
}

function isSameField(one: Field, other: Field): boolean {
  return one.tool === other.tool && jsonEqual(one.path, other.path)
}

/** In the schema of the change's own parameter. */
function isWithin(landing: Field, change: Change): boolean {
  const isSameParameter = parameterOf(landing)?.name === parameterOf(change)?.name
  return landing.tool === change.tool && isSameParameter && startsWith(landing.path, change.path.slice(0, -1))
}

/** A place may change only where every description that it feeds wants the same text there. */
function refuseShared<Kind extends Place>(feeds: Feed<Kind>[], wantedAt: (feed: Feed<Kind>) => unknown): void {
  for (const feed of feeds) {
    const peers = feeds.filter(({ landings }) => landings === feed.landings)
    const agreeing = peers
      .filter((peer) => peer === feed || wantedAt(peer) === wantedAt(feed))
      .map(({ change }) => change)
    const others = feed.landings.filter(
      (landing) =>
        !agreeing.some(
          (change) =>
            isSameField(landing, change) || (isTwin(landing.tool, change.tool) && jsonEqual(landing.path, change.path)),
        ),
    )
    const [inTool] = others.filter(({ tool }) => tool === feed.change.tool)
    const names = new Set(
      others.filter(({ tool }) => tool !== feed.change.tool).map(({ tool }) => tool.id ?? tool.definition.name),
    )
    if (others.length === 0) continue
    const sharer = names.size > 0 ? listNames([...names], 4) : `its ${fieldName(inTool!.path)}`
    feed.obstacle ??= { reason: 'shared', message: `The text is shared with ${sharer}.` }
  }
}

function waysOf({ after }: Change, shares: Share[]): Rewrite[] {
  const removals = !after && shares.length === 1 ? (shares[0]!.piece.removals ?? []) : []
  if (after === undefined) return removals
  const lists = shares
    .filter((share) => share.before !== share.after)
    .map((share) => share.piece.rewrite(share.before, share.after))
  const count = lists.some(({ length }) => length === 0) ? 0 : Math.max(0, ...lists.map(({ length }) => length))
  return [
    ...Array.from({ length: count }, (_, index) => lists.flatMap((list) => list[index] ?? list.at(-1)!)),
    ...removals,
  ]
}
