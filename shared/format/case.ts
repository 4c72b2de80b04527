import { z } from 'zod'
import { itemId } from './ids'
import { fixtureSchema } from './tool'
import { expected, json, jsonObject, positiveInteger } from './values'

export const expectedCallSchema = z.strictObject({
  tool: itemId,
  step: z.int().optional(),
  optional: z.boolean().optional(),
  args: expected.optional(),
  extraArgs: z.boolean().optional(),
  result: expected.optional(),
  error: expected.optional(),
})

export const expectationSchema = z.strictObject({
  calls: z
    .array(expectedCallSchema)
    .refine(
      (calls) => new Set(calls.map((call) => call.step === undefined)).size <= 1,
      'must have `step` on all calls or on none',
    )
    .optional(),
  extraCalls: z.boolean().optional(),
  answer: expected.optional(),
  result: expected.optional(),
  error: expected.optional(),
})

// Loose, because conversations come from logs, which carry more than is needed here.
export const messageSchema = z.looseObject({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: z.union([z.string(), z.array(jsonObject)]).nullish(),
  tool_calls: z
    .array(
      z.looseObject({
        id: z.string().optional(),
        function: z.looseObject({ name: z.string(), arguments: z.union([z.string(), jsonObject]).optional() }),
      }),
    )
    .nullish(),
  tool_call_id: z.string().optional(),
})

const scriptTurnSchema = z.strictObject({
  calls: z.array(z.strictObject({ tool: itemId, args: json.optional() })).optional(),
  text: z.string().optional(),
})

export const caseSchema = z
  .strictObject({
    id: itemId,
    input: z.string().optional(),
    messages: z.array(messageSchema).min(1, 'must hold a message').optional(),
    call: z.strictObject({ tool: itemId, args: jsonObject.optional() }).optional(),
    tools: z.array(itemId).optional(),
    expect: z.union([expectationSchema, z.array(expectationSchema).min(1, 'must hold an alternative')]).optional(),
    tags: z.array(z.string()).optional(),
    group: z.string().optional(),
    system: z.string().optional(),
    maxSteps: positiveInteger.optional(),
    firstTurn: z.boolean().optional(),
    fixtures: z.record(z.string(), z.array(fixtureSchema)).optional(),
    minPassRate: z.number().min(0).max(1).optional(),
    script: z.array(scriptTurnSchema).optional(),
    /** The model that drafted the case, where no person wrote it. */
    writtenBy: z.string().optional(),
  })
  .superRefine((testCase, context) => {
    if ([testCase.input, testCase.messages, testCase.call].filter((part) => part !== undefined).length !== 1) {
      context.addIssue({ code: 'custom', message: 'needs exactly one of `input`, `messages` and `call`' })
    }
    const foreignKeys = testCase.call ? (['calls', 'answer'] as const) : (['result', 'error'] as const)
    const foreign = foreignKeys.find((key) => [testCase.expect ?? {}].flat().some((item) => item[key] !== undefined))
    if (!foreign) return
    const message = testCase.call
      ? `cannot hold \`${foreign}\` in a case that calls a tool alone: use \`result\` or \`error\``
      : `cannot hold \`${foreign}\` here: put it on one of the \`calls\``
    context.addIssue({ code: 'custom', path: ['expect'], message })
  })

export type Case = z.infer<typeof caseSchema>
export type Expectation = z.infer<typeof expectationSchema>
export type ExpectedCall = z.infer<typeof expectedCallSchema>
export type Message = z.infer<typeof messageSchema>

export function alternativesOf(testCase: Case): Expectation[] {
  return [testCase.expect ?? {}].flat()
}

export function messagesOf(testCase: Case): Message[] {
  return testCase.messages ?? (testCase.input === undefined ? [] : [{ role: 'user', content: testCase.input }])
}

export function textOf({ content }: Pick<Message, 'content'>): string {
  if (!Array.isArray(content)) return content ?? ''
  return content.map((part) => (typeof part.text === 'string' ? part.text : '')).join('')
}

/** What the user last asked. */
export function requestOf(testCase: Case): string {
  return textOf(messagesOf(testCase).findLast((message) => message.role === 'user') ?? {})
}

export function mustNotCall(testCase: Case): boolean {
  return alternativesOf(testCase).every((item) => item.calls?.length === 0 && !item.extraCalls)
}

/** The IDs of the tools that a case expects to be called, in any alternative. */
export function expectedTools(testCase: Case): string[] {
  if (testCase.call) return [testCase.call.tool]
  return [...new Set(alternativesOf(testCase).flatMap((item) => item.calls?.map((call) => call.tool) ?? []))]
}
