import fc from 'fast-check'
import { isObject, withValueAt, type Json, type Path } from '#shared/json'

/** `FUZZ_RUNS` and `FUZZ_SEED` widen the search beyond the fixed one. */
export const fuzzing = (numRuns: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? 20260302),
  numRuns: Number(process.env.FUZZ_RUNS ?? numRuns),
})

const WORDS = [
  '',
  '__proto__',
  'constructor',
  'toString',
  '../x',
  '$ref',
  '#',
  '#/properties',
  '$regex',
  '(',
  'CON',
  '天气',
  '\ud800',
  'type',
  'properties',
  'tools',
  'id',
  'name',
]
const word = fc.constantFrom(...WORDS)
const oddValue = fc.oneof(
  word,
  fc.constantFrom<Json | undefined>(undefined, null, true, 0, -1.5, [], {}, [null], [[]], { toString: 1 }),
  fc.tuple(word, fc.oneof(word, fc.constantFrom(null, 1, {}))).map((entry) => Object.fromEntries([entry])),
  fc.jsonValue({ maxDepth: 2 }),
)

function pathsIn(value: Json, path: Path = []): Path[] {
  const children = Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : []
  return [path, ...children.flatMap(([key, child]) => pathsIn(child, [...path, key]))]
}

/** A sound value with a few parts replaced, removed or added, which gets further into a reader than noise does. */
export function mutatedValue(sample: unknown) {
  const change = fc.tuple(fc.noBias(fc.nat()), fc.option(word, { freq: 2 }), oddValue)
  return fc.array(change, { minLength: 1, maxLength: 3 }).map((changes) =>
    changes.reduce((value, [at, key, odd]) => {
      const paths = pathsIn(value)
      const path = paths[at % paths.length]!
      return withValueAt(value, key === null ? path : [...path.slice(0, -1), key], odd) ?? null
    }, sample as Json),
  )
}

const SCRAPS = [
  '',
  '\n',
  '\r',
  '\r\n',
  '\t',
  '"',
  "'",
  ',',
  ';',
  ':',
  ': ',
  '- ',
  '[',
  ']',
  '{',
  '}',
  '#',
  '&a ',
  '*a ',
  '<<: ',
  '? ',
  '|',
  '!!binary ',
  '!!set ',
  ' .nan\n',
  '\n---\n',
  '\n<<<<<<< HEAD\n',
  '\0',
  '\ufeff',
  '：',
  '😀',
  '\\',
]

/** A sound text with a few stretches replaced by scraps of syntax. */
export function mutatedText(sample: string) {
  const change = fc.tuple(fc.noBias(fc.nat(sample.length)), fc.nat(12), fc.constantFrom(...SCRAPS))
  return fc
    .array(change, { minLength: 1, maxLength: 4 })
    .map((changes) =>
      changes.reduce((text, [at, cut, scrap]) => text.slice(0, at) + scrap + text.slice(at + cut), sample),
    )
}
