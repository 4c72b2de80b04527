import { messageOf, UserError } from '#shared/errors'
import { formatPath, isDeeperThan, isObject, own, valueAt, type Json, type JsonObject } from '#shared/json'
import { LIMITS } from '#shared/limits'
import { memoize } from '#shared/maps'
import { walkSchema } from '#shared/schema/navigate'
import { schemaChanges } from '../changes'
import { Inexpressible } from '../keywords'
import { toParameters } from '../support/typescript/zod'
import { formatTypeScript } from '../typescript/syntax'
import { evaluateZod } from './evaluate'
import { writeZod } from './write'

type ZodForm = { source: string; reason?: undefined } | { reason: string }

// A live preview asks again after every edit, and all but one schema are the same objects as before.
export const toZod = memoize(prove)

/** A schema as Zod, or why it cannot be. The Zod is read back and converted as exported code will, to prove it equal. */
function prove(parameters: JsonObject): ZodForm {
  try {
    const source = writeZod(parameters)
    const { schema } = evaluateZod(source)
    const [change] = schemaChanges(parameters, toParameters(schema))
    return change ? { reason: `Zod would send another \`${formatPath(change.path)}\`.` } : { source }
  } catch (error) {
    if (error instanceof Inexpressible) return { reason: `Zod cannot say this schema exactly: ${error.message}.` }
    return { reason: `Zod cannot say this schema. ${messageOf(error)}` }
  }
}

/** The text of the parameters editor's Zod view, in lines short enough for its pane. */
export async function zodView(parameters: JsonObject): Promise<{ source: string } | { reason: string }> {
  const form = toZod(parameters)
  return form.reason === undefined ? { source: await formatTypeScript(form.source, 72) } : form
}

/** The parameters that Zod source stands for. Keywords keep the order that they have in `current`. */
export function fromZod(source: string, current: JsonObject = {}): { parameters: JsonObject; notes: string[] } {
  let parameters: JsonObject
  let dropped: string[]
  try {
    const read = evaluateZod(source)
    dropped = read.dropped
    parameters = toParameters(read.schema)
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`Zod cannot convert that schema: ${messageOf(error)}`)
  }
  if (parameters.type !== 'object')
    throw new UserError('The parameters must be an object, such as z.object({ city: z.string() }).')
  if (isDeeperThan(parameters, LIMITS.nesting))
    throw new UserError(`The schema is nested deeper than the limit of ${LIMITS.nesting} levels.`)
  for (const { node, path } of walkSchema(parameters)) sortKeywords(node, valueAt(current, path))
  return {
    parameters,
    notes: dropped.map((name) => `\`.${name}()\` was left out: JSON Schema cannot say it, so do it in the body.`),
  }
}

/** Zod lists keywords from the outermost call in, and a model reads them in the order in which they are saved. */
function sortKeywords(node: JsonObject, before: Json | undefined): void {
  const order = new Set([...Object.keys(isObject(before) ? before : {}), 'type', 'description', ...Object.keys(node)])
  for (const keyword of order) {
    const value = own(node, keyword)
    if (value === undefined || keyword === '__proto__') continue
    delete node[keyword]
    node[keyword] = value
  }
}
