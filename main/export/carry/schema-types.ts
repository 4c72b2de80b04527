import type { z } from 'zod'
import { jsonObject } from '#shared/format/values'
import { literal, propertyKey } from '../typescript/syntax'

const FORMAT_MODULES = import.meta.glob<Record<string, z.ZodType>>('../../../shared/format/*.ts', { eager: true })

/** The type that `z.infer` gives for a schema of the file format, written out so that exported code needs no schemas. Undefined where the file does not export it. */
export function inferredType(file: string, schemaName: string): string | undefined {
  const schema = FORMAT_MODULES[`../../../${file}`]?.[schemaName]
  return schema && typeOf(schema)
}

function typeOf(schema: z.core.$ZodType): string {
  const { def } = (schema as z.core.$ZodTypes)._zod
  switch (def.type) {
    case 'object': {
      const members = Object.entries(def.shape).map(
        ([key, member]) => `${propertyKey(key)}${member._zod.optout ? '?' : ''}: ${typeOf(member)}`,
      )
      return `{\n${[...members, ...(def.catchall?._zod.def.type === 'unknown' ? ['[key: string]: unknown'] : [])].join('\n')}\n}`
    }
    case 'optional':
      return typeOf(def.innerType)
    case 'nullable':
      return `${typeOf(def.innerType)} | null`
    case 'array':
      return `(${typeOf(def.element)})[]`
    case 'record':
      return `Record<string, ${typeOf(def.valueType)}>`
    case 'union':
      return def.options.map(typeOf).join(' | ')
    case 'enum':
      return Object.values(def.entries).map(literal).join(' | ')
    case 'literal':
      return def.values.map((value) => literal(value ?? null)).join(' | ')
    case 'pipe':
      return typeOf(def.out)
    case 'custom':
      return schema === jsonObject ? 'JsonObject' : 'Json'
    default:
      return def.type
  }
}
