import { isObject, type Json } from '#shared/json'
import type { Imports } from '../imports'
import type { ExportFile } from '../types'
import { quoted } from '../typescript/syntax'

const LINE_WIDTH = 100
const INDENT = '    '
const STANDARD_LIBRARY = ['typing']

export const KEYWORDS =
  `False None True and as assert async await break class continue def del elif else except finally for from
  global if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/)

/** The Python type for each plain type of JSON Schema. */
export const SCALARS: Record<string, string> = {
  string: 'str',
  integer: 'int',
  number: 'float',
  boolean: 'bool',
  null: 'None',
}

/** Python code: text, or items in brackets, which go one to a line where they do not fit on one. */
export type Code = string | { open: string; items: Code[]; close: string; separator?: string }

export function prefixed(prefix: string, code: Code): Code {
  return typeof code === 'string' ? prefix + code : { ...code, open: prefix + code.open }
}

export function flat(code: Code): string {
  return typeof code === 'string'
    ? code
    : code.open + code.items.map(flat).join(`${code.separator ?? ','} `) + code.close
}

export function layOut(code: Code, depth = 0): string {
  const indent = INDENT.repeat(depth)
  const line = indent + flat(code)
  if (typeof code === 'string' || code.items.length === 0) return line
  if (line.length < LINE_WIDTH && code.separator === undefined) return line
  const lines = code.items.map((item) => `${layOut(item, depth + 1)}${code.separator ?? ','}\n`)
  return `${indent}${code.open}\n${lines.join('')}${indent}${code.close}`
}

/** Keyword arguments that are undefined are left out. */
export function call(name: string, positional: Code[], keywords: Record<string, Code | undefined> = {}): Code {
  const named = Object.entries(keywords).flatMap(([key, code]) =>
    code === undefined ? [] : [prefixed(`${key}=`, code)],
  )
  return { open: `${name}(`, items: [...positional, ...named], close: ')' }
}

export function subscript(name: string, ...items: Code[]): Code {
  return { open: `${name}[`, items, close: ']' }
}

export function literal(value: Json): Code {
  if (value === null) return 'None'
  if (typeof value === 'boolean') return value ? 'True' : 'False'
  if (typeof value === 'string') return quoted(value)
  if (typeof value === 'bigint') return String(value)
  // A whole number that large is a float in JSON's readers, and must stay one.
  if (typeof value === 'number')
    return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value)
  if (!isObject(value)) return { open: '[', items: value.map(literal), close: ']' }
  return {
    open: '{',
    items: Object.entries(value).map(([key, item]) => prefixed(`${quoted(key)}: `, literal(item))),
    close: '}',
  }
}

export function optional(value: Json | undefined): Code | undefined {
  return value === undefined ? undefined : literal(value)
}

/** A long text as adjacent strings, broken after its line breaks and between its words. */
export function prose(text: string): Code {
  const pieces = text.split(/(?<=\n)/).flatMap((line) => line.match(/.{1,80}$|.{1,80} |[^ ]+ ?/gsu) ?? [])
  return pieces.length > 1 ? { open: '(', items: pieces.map(quoted), close: ')', separator: '' } : quoted(text)
}

/** A module of these top-level blocks, under its imports. */
export function moduleFile(path: string, imports: Imports, blocks: (string | undefined)[]): ExportFile {
  const groupOf = (module: string): number => (module.startsWith('.') ? 2 : STANDARD_LIBRARY.includes(module) ? 0 : 1)
  const importLine = ([module, names]: [string, string[]]): string => {
    const line = `from ${module} import ${names.join(', ')}`
    return line.length < LINE_WIDTH ? line : layOut({ open: `from ${module} import (`, items: names, close: ')' })
  }
  const groups = [0, 1, 2].map((group) =>
    imports.sorted
      .filter(([module]) => groupOf(module) === group)
      .map(importLine)
      .join('\n'),
  )
  const isDefinition = (block = ''): boolean => /^(class |def |@)/.test(block)
  const parts = [...groups, ...blocks].filter((block): block is string => Boolean(block))
  const gapBefore = (index: number): string =>
    index === 0 ? '' : isDefinition(parts[index]) || isDefinition(parts[index - 1]) ? '\n\n\n' : '\n\n'
  return { path, text: `${parts.map((part, index) => gapBefore(index) + part).join('')}\n` }
}
