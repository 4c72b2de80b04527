import { HumanMessage } from '@langchain/core/messages'
import type { z } from 'zod'
import type { Consultation } from '#shared/coach/improvement'
import { formatPath, parseJson, type Path } from '#shared/json'
import { toJson } from '#shared/json-text'
import type { ModelClient } from '../models/client'
import { newRequestContext } from '../models/request-context'
import { EndpointError } from '../models/endpoint-error'

/** A model that is asked to write, in JSON. It keeps all that it was sent, so that the user can read it. */
export class Writer {
  readonly consultations: Consultation[] = []
  #client: ModelClient
  #signal: AbortSignal

  constructor(client: ModelClient, signal: AbortSignal) {
    this.#client = client
    this.#signal = signal
  }

  /** Asks once more where the reply cannot be read. Rejects with an `EndpointError` where that fails too. */
  async write<T>(prompt: string, schema: z.ZodType<T>): Promise<T> {
    const first = await this.#ask(prompt, schema)
    if ('value' in first) return first.value
    const second = await this.#ask(
      `${prompt}\n\nAn earlier reply could not be used: ${first.flaw}. Reply with the JSON object alone.`,
      schema,
    )
    if ('value' in second) return second.value
    throw new EndpointError(`\`${this.#client.id}\` twice wrote a reply that could not be used: ${second.flaw}.`)
  }

  async #ask<T>(prompt: string, schema: z.ZodType<T>): Promise<{ value: T } | { flaw: string }> {
    const { id } = this.#client
    const requestContext = newRequestContext(`writer ${this.consultations.length}`, this.#signal)
    const { reply } = await this.#client.ask([new HumanMessage(prompt)], [], requestContext)
    this.consultations.push({ prompt, reply: reply.text })
    if (reply.truncated) throw new EndpointError(`The reply of \`${id}\` was cut off. Raise its \`maxTokens\`.`)
    // Models put thoughts, code fences and courtesies around the object.
    const text = reply.text.split('</think>').at(-1)!
    const json = parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1))
    if (json === undefined) return { flaw: 'it held no valid JSON object' }
    const { data, error } = schema.safeParse(json)
    return error
      ? { flaw: `\`${formatPath(error.issues[0]!.path as Path)}\` was missing or of the wrong type` }
      : { value: data }
  }
}

/** A part of a prompt. Users' text goes in as JSON, so that it cannot pass for the prompt's own words. */
export function section(title: string, items: unknown[]): string[] {
  return items.length > 0 ? [`## ${title}\n${items.map((item) => toJson(item)).join('\n')}`] : []
}
