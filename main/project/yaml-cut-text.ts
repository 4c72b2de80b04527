import { isMap, isPair, isScalar, visit, type Document, type Node, type Scalar } from 'yaml'
import { toJson } from '#shared/json-text'
import { clip } from '#shared/text'
import { YamlFlaw } from './yaml-check'

/** The keys of sentences, and those below which a user's data lies. */
const PROSE = /^(input|system|description|content|text|answer|errors?|template|instructions)$/
const DATA = /^(args|arguments|when|result|default|examples|enum|const|pattern|query|headers|body)$/

/**
 * Throws where YAML drops a part of a text that has no quotes, in silence: from a ` #`, from a comma between braces,
 * or a first word that starts with `!`.
 */
export function refuseCutText(document: Document, source: string): void {
  if (!/[#{!]/.test(source)) return
  visit(document, {
    Pair: (_, pair, ancestors) => {
      const map = ancestors.at(-1)
      if (pair.value !== null || !isMap(map) || !map.flow || !isScalar(pair.key)) return
      const before = map.items[map.items.indexOf(pair) - 1]?.value
      if (isPlain(before))
        throw cut(pair.key, 'a comma between braces ends the text', source.slice(before.range![0], pair.key.range![1]))
    },
    Scalar: (role, node, ancestors) => {
      if (role === 'key' || !isPlain(node) || !(node.tag || node.comment)) return
      const keys = ancestors.flatMap((above) => (isPair(above) && isScalar(above.key) ? [String(above.key.value)] : []))
      const isProse = keys.some((key) => PROSE.test(key))
      if (!isProse && !keys.some((key) => DATA.test(key))) return
      const text = node.source ?? ''
      if (node.tag?.startsWith('!'))
        throw cut(node, 'a word that starts with `!` is a tag', `${node.tag} ${text}`.trim())
      // A comment has a space after its `#`, or stands apart.
      const rest = /^ ?(#(?!#*(?:\s|$)|TODO|FIXME).*?)(?: +# .*)?$/m.exec(source.slice(node.range![1], node.range![2]))
      if (rest?.index !== 0) return
      const isWord = text !== '' && !/[\s\P{ASCII}]/u.test(text)
      if (isProse || !isWord || /^#[\w-]*\d/.test(rest[1]!)) {
        const advice = ' For a comment, put a space after the `#`.'
        throw cut(node, 'a ` #` starts a comment', `${text} ${rest[1]}`.trim(), advice)
      }
    },
  })
}

function isPlain(node: unknown): node is Scalar {
  return isScalar(node) && node.type === 'PLAIN'
}

function cut(node: Node, cause: string, meant: string, advice = ''): YamlFlaw {
  const fix = meant.length > 200 ? `Put quotes around ${toJson(clip(meant, 60))}` : `Put it in quotes: ${toJson(meant)}`
  return new YamlFlaw(node, `A part of this text would be lost, since in YAML ${cause}. ${fix}.${advice}`)
}
