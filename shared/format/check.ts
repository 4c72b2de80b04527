import { z } from 'zod'
import type { Mistake } from '../errors'
import { formatPath, isDeeperThan, parseJson, valueAt, type Json, type Path } from '../json'
import { fromJson, toJson } from '../json-text'
import { LIMITS } from '../limits'
import { listNames, quote, suggest } from '../text'

const PROTO_STAND_IN = '__proto__\u2060'

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping of keys to values',
  record: 'a mapping of keys to values',
}

/** Checks a value against one of the format's schemas, in words for the person who wrote it. */
export function findMistakes(schema: z.ZodType, value: unknown, subject: string): Mistake[] {
  if (isDeeperThan(value, LIMITS.nesting)) {
    return [{ path: [], message: `${subject} is nested deeper than the limit of ${LIMITS.nesting} levels.` }]
  }
  // zod passes over a key named `__proto__` in a record, so the value is checked under another name.
  const text = toJson(value) ?? ''
  if (text.includes('"__proto__":')) {
    const renamed: unknown = fromJson(text.replaceAll('"__proto__":', `"${PROTO_STAND_IN}":`))
    return findMistakes(schema, renamed, subject).map(({ path, message }) => ({
      path: path.map((key) => (key === PROTO_STAND_IN ? '__proto__' : key)),
      message: message.replaceAll(PROTO_STAND_IN, '__proto__'),
    }))
  }
  if (schema.safeParse(value).success) return []
  const knownKeys = new Map<string, string[]>()
  const error: z.core.$ZodErrorMap = (issue) => {
    if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
      for (const key of issue.keys) knownKeys.set(key, Object.keys(issue.inst.shape))
    }
    return complaint(issue)
  }
  const explain = (issue: z.core.$ZodIssue, prefix: Path): Mistake[] => {
    const path = [...prefix, ...(issue.path as Path)]
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => ({
        path: [...path, key],
        message: `Unknown key \`${key}\`.${suggest(key, knownKeys.get(key) ?? [])}`,
      }))
    }
    if (issue.code === 'invalid_key')
      return [{ path, message: `Unknown key \`${String(path.at(-1))}\`. ${issue.issues[0]!.message}` }]
    // Of a union, report the branch whose type the value has.
    const branch = issue.code === 'invalid_union' && issue.errors.find((issues) => !issues.some(isWrongTypeAtRoot))
    if (branch) return branch.flatMap((inner) => explain(inner, path))
    const isMissing = path.length > 0 && valueAt(value, path) === undefined
    const name = path.length > 0 ? `\`${formatPath(path)}\`` : subject
    return [{ path, message: `${name} ${isMissing ? 'is required' : issue.message}.` }]
  }
  return (schema.safeParse(value, { error }).error?.issues ?? []).flatMap((issue) => explain(issue, []))
}

function isWrongTypeAtRoot(issue: z.core.$ZodIssue): boolean {
  return issue.code === 'invalid_type' && issue.path.length === 0
}

function adviceOn(input: unknown, expected: string): string {
  if (expected === 'string') return typeof input === 'object' ? '' : ': put it in quotes'
  return typeof input === 'string' && typeof parseJson(input) === expected ? ': take the quotes away' : ''
}

function complaint(issue: z.core.$ZodRawIssue): string | undefined {
  const found = quote(issue.input as Json, 40)
  switch (issue.code) {
    case 'invalid_type': {
      if (issue.input === null && issue.path?.length) return 'has no value: give it one, or remove it'
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}, not ${found}${adviceOn(issue.input, issue.expected)}`
    }
    case 'invalid_value':
      return `must be ${issue.values.length > 1 ? 'one of ' : ''}${listNames(issue.values.map(String))}, not ${found}`
    case 'invalid_union':
      return `cannot be ${found}`
    case 'too_small':
      return `must be at least ${issue.minimum}`
    case 'too_big':
      return `must be at most ${issue.maximum}`
    default:
      return undefined
  }
}
