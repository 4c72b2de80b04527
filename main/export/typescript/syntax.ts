import { isObject, type Json } from '#shared/json'
import { toJson } from '#shared/json-text'
import { escapeCharacter } from '#shared/text'
import type { Imports } from '../imports'
import type { ExportFile } from '../types'

/** Characters that an editor hides, or that reorder the text around them. */
const INVISIBLE = /[\u007f-\u009f\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g

const USES_ES2023 = /\.(findLast|findLastIndex|toReversed|toSorted|toSpliced|with)\(/

export const RESERVED_WORDS =
  `abstract any arguments as async await boolean break case catch class const continue debugger declare default delete do
  else enum eval export exports extends false finally for function if implements import in instanceof interface let module
  new null package private process protected public require return static super switch this throw true try type typeof
  undefined var void while with yield`.split(/\s+/)

/** A string in double quotes, which reads the same in TypeScript and in Python. */
export function quoted(text: string): string {
  return toJson(text).replace(INVISIBLE, escapeCharacter)
}

/** A text of several lines as a sum of strings, one to a line. */
export function prose(text: string): string {
  return text
    .split(/(?<=\n)/)
    .map(quoted)
    .join(' + ')
}

export function propertyKey(key: string): string {
  // Written plainly, this key would set the object's prototype.
  if (key === '__proto__') return '["__proto__"]'
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : quoted(key)
}

export function literal(value: Json): string {
  if (typeof value === 'string') return quoted(value)
  if (typeof value === 'bigint') return `${value}n`
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`
  if (!isObject(value)) return toJson(value)
  return `{ ${Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${propertyKey(key)}: ${literal(item)}`)
    .join(', ')} }`
}

/** An object of expressions. Those that are undefined are left out. */
export function objectOf(entries: Record<string, string | undefined>, isSpread = false): string {
  const members = Object.entries(entries).flatMap(([key, code]) =>
    code === undefined ? [] : [key === code ? key : `${propertyKey(key)}: ${code}`],
  )
  return `{${isSpread ? '\n' : ' '}${members.join(', ')} }`
}

export function optional(value: Json | undefined): string | undefined {
  return value === undefined ? undefined : literal(value)
}

/** The `.js` form is the one that every TypeScript set-up resolves. */
export function asImported(path: string): string {
  return path.replace(/\.([cm]?)tsx?$/, '.$1js')
}

/** A module of these paragraphs, under its imports. */
export function moduleFile(path: string, imports: Imports, paragraphs: (string | undefined)[]): ExportFile {
  const lines = imports.sorted.map(([module, names]) => {
    const isTypesOnly = names.every((name) => name.startsWith('type '))
    const clause = isTypesOnly ? `type { ${names.map((name) => name.slice(5)).join(', ')} }` : `{ ${names.join(', ')} }`
    return `import ${clause.replace(/^\{ default as (\w+) \}$/, '$1')} from ${quoted(module)}`
  })
  // The user's compiler may not load these by itself.
  const references = [
    USES_ES2023.test(paragraphs.join('')) && '/// <reference lib="es2023" />',
    imports.sorted.some(([module]) => module.startsWith('node:')) && '/// <reference types="node" />',
  ]
  const head = [...references.filter(Boolean), ...lines].join('\n')
  return { path, text: [head, ...paragraphs].filter(Boolean).join('\n\n'), finish: formatTypeScript }
}

export async function formatTypeScript(text: string, printWidth = 100): Promise<string> {
  return (await import('prettier')).format(text, { parser: 'babel-ts', printWidth })
}
