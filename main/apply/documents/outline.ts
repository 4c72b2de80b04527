// Descriptions in files that are not code: OpenAPI documents, lists of tools, and texts that a module loads.
import { isObject, jsonEqual, parsePointer, valueAt, type Json, type Path } from '#shared/json'
import { entryOf } from '#shared/maps'
import { SCHEMA_KEYS } from '../../import/definitions'
import type { Field, Outline, Site } from '../places'
import { literalAt, type Quoting } from '../text/literal'
import { wordingOf } from '../text/pieces'
import type { Rewrite, SourceFile } from '../text/splices'
import type { DataDocument } from './document'
import { jsonDocument } from './json'
import { yamlDocument } from './yaml'

const AS_IT_IS: Quoting = {
  escapes: /\r\n/,
  spansLines: true,
  encode: (text) => text.replaceAll('\r\n', '\n'),
  quote: (text) => text,
}

export function documentOutline(file: SourceFile): Outline {
  const document = jsonDocument(file) ?? (/\.ya?ml$/i.test(file.path) ? yamlDocument(file) : undefined)
  if (!document) {
    const literal = literalAt(file, { start: 0, end: file.text.length }, AS_IT_IS)
    return { wordings: [wordingOf([literal], {})], sitesFor: () => [] }
  }
  let values: ReturnType<typeof valuesIn> | undefined
  return {
    wordings: [],
    sitesFor: (field) =>
      field.tool.places ? inOpenApi(document, field) : inData(document, (values ??= valuesIn(document.value)), field),
  }
}

function siteAt({ file, startOf }: DataDocument, path: Path, ways: (text?: string) => (Rewrite | undefined)[]): Site {
  return { file, start: startOf(path), replaces: true, write: (text) => ways(text).filter((way) => way !== undefined) }
}

/** By what each object is named, and by what each string says. */
function valuesIn(root: Json): Record<'objects' | 'strings', Map<string, Path[]>> {
  const [objects, strings] = [new Map<string, Path[]>(), new Map<string, Path[]>()]
  const visit = (value: Json, path: Path): void => {
    if (typeof value === 'string') entryOf(strings, value.trim(), () => []).push(path)
    if (isObject(value) && typeof value.name === 'string') entryOf(objects, value.name, () => []).push(path)
    if (typeof value === 'object' && value !== null)
      for (const [key, item] of Object.entries(value)) visit(item, [...path, key])
  }
  visit(root, [])
  return { objects, strings }
}

function inData(document: DataDocument, values: ReturnType<typeof valuesIn>, { tool, path }: Field): Site[] {
  const inTools = (values.objects.get(tool.definition.name) ?? []).flatMap((holder) => {
    if (path.length === 1) return [[...holder, ...path]]
    const key = SCHEMA_KEYS.find((name) => isObject(valueAt(document.value, [...holder, name])))
    return key ? [[...holder, key, ...path.slice(1)]] : []
  })
  const old = valueAt(tool.definition, path)
  const elsewhere = typeof old === 'string' && old.trim() ? (values.strings.get(old.trim()) ?? []) : []
  return (inTools.length > 0 ? inTools : elsewhere).map((place) =>
    siteAt(document, place, (text) => [document.set(place, text)]),
  )
}

function inOpenApi(document: DataDocument, { tool, path }: Field): Site[] {
  const places = tool.places!.filter((place) => jsonEqual(place.path, path))
  const own = places.filter(({ file }) => file === document.file.path).map(({ pointer }) => parsePointer(pointer))
  const [place] = own
  if (!place) return []
  const isOperation = path.length === 1 && own.length === places.length && /^(summary|description)$/.test(place.at(-1)!)
  return [
    siteAt(document, place, (text) =>
      isOperation && text ? inOperation(document, place.slice(0, -1), text) : [document.set(place, text)],
    ),
  ]
}

/** A tool's description is its operation's summary, a blank line, and its description. Either may be missing. */
function inOperation(document: DataDocument, operation: Path, text: string): (Rewrite | undefined)[] {
  const root = document.value
  const [summary, description] = ['summary', 'description'].map(
    (key) => valueAt(root, [...operation, key]) as string | undefined,
  )
  const setBoth = (...texts: (string | undefined)[]): Rewrite | undefined => {
    const rewrites = (['summary', 'description'] as const).map((key, index) => {
      const [old, wanted] = [[summary, description][index], texts[index]]
      if (typeof old !== 'string' || wanted === undefined) return document.set([...operation, key], wanted)
      return old.trim() === wanted ? [] : document.set([...operation, key], wanted + old.slice(old.trimEnd().length))
    })
    return rewrites.includes(undefined) ? undefined : (rewrites.flat() as Rewrite)
  }
  const [, first, rest] = /^(.+)\n\n(\S[^]*)$/.exec(text) ?? []
  if (!summary) return [setBoth(summary, text)]
  const whole = !description ? setBoth(text, description) : summary === description ? setBoth(text, text) : undefined
  const alone = text.includes('\n') ? setBoth(undefined, text) : setBoth(text, undefined)
  return [first ? setBoth(first, rest) : undefined, whole, alone]
}
