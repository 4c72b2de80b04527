import { isAlias, isCollection, isNode, isPair, isScalar, type Document, type Node } from 'yaml'
import { LIMITS, megabytes } from '#shared/limits'
import { clip, formatNumber } from '#shared/text'

/** The library looks each alias up by a linear search. */
const MOST_ALIASES = 10_000
/** About what a value costs beside its text. */
const NODE_BYTES = 16

export class YamlFlaw extends Error {
  readonly offset: number

  constructor(node: Node, message: string) {
    super(message)
    this.offset = node.range?.[0] ?? 0
  }
}

interface Cost {
  bytes: number
  aliases: number
}

/**
 * Throws where valid YAML is not plain data, or would explode once its aliases are written out. The library's own
 * guard misses merge keys and long anchors, and its search for repeated keys is quadratic.
 */
export function checkPlainData(document: Document): void {
  const anchors = new Map<string, Cost | 'unfinished'>()
  const added: Cost = { bytes: 0, aliases: 0 }

  const measure = (node: unknown, cost: Cost): void => {
    if (!isNode(node)) return
    if (isAlias(node)) {
      const target = anchors.get(node.source)
      const name = `\`*${clip(node.source, 40)}\``
      if (!target) throw new YamlFlaw(node, `No anchor above defines ${name}. If this is text, put it in quotes.`)
      if (target === 'unfinished') throw new YamlFlaw(node, `The alias ${name} stands inside what it names.`)
      for (const sum of [cost, added]) add(sum, { bytes: target.bytes, aliases: target.aliases + 1 })
      if (added.aliases > MOST_ALIASES || added.bytes > LIMITS.fileBytes) {
        const limit = `${formatNumber(MOST_ALIASES)} aliases or ${megabytes(LIMITS.fileBytes)}`
        throw new YamlFlaw(node, `Written out, the aliases pass the limit of ${limit}.`)
      }
      return
    }
    const own: Cost = { bytes: NODE_BYTES + (isScalar(node) ? (node.source?.length ?? 0) : 0), aliases: 0 }
    if (node.anchor) anchors.set(node.anchor, 'unfinished')
    if (isScalar(node) && typeof node.value === 'number' && !Number.isFinite(node.value))
      throw new YamlFlaw(
        node,
        `JSON has no number like \`${clip(node.source ?? '', 40)}\`. If this is text, put it in quotes.`,
      )
    const keys = new Set<string>()
    for (const item of isCollection(node) ? node.items : []) {
      if (isPair(item)) checkKey(item.key, keys)
      for (const child of isPair(item) ? [item.key, item.value] : [item]) measure(child, own)
    }
    if (node.anchor) anchors.set(node.anchor, own)
    add(cost, own)
  }
  measure(document.contents, { bytes: 0, aliases: 0 })
}

function add(sum: Cost, { bytes, aliases }: Cost): void {
  sum.bytes += bytes
  sum.aliases += aliases
}

function checkKey(key: unknown, seen: Set<string>): void {
  if (isCollection(key))
    throw new YamlFlaw(key, 'A key must be plain text. A value such as "{{args.city}}" needs quotes around it.')
  if (!isScalar(key) || typeof key.value === 'symbol') return
  const name = String(key.value)
  if (seen.has(name)) throw new YamlFlaw(key, `The key \`${clip(name, 40)}\` is given twice.`)
  seen.add(name)
}
