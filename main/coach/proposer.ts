import { z } from 'zod'
import type { Blame } from '#shared/coach/blame'
import { textKey } from '#shared/coach/demands'
import { saidIn } from '#shared/coach/examples'
import type { Proposal } from '#shared/coach/improvement'
import { schemaOf } from '#shared/coach/rules/parameter-facts'
import type { Subject } from '#shared/coach/rules/subject'
import { describeMistake } from '#shared/fix-first/phrases'
import { own } from '#shared/json'
import { toJson } from '#shared/json-text'
import { clip } from '#shared/text'
import { section, UnusableReplyError, type Writer } from '../models/writer'

const MOST_FAILURES = 6
const MOST_MESSAGES = 4
const LONGEST_QUOTE = 300
/** How many characters a proposal may add. Every request pays for them. */
const MOST_GROWTH = 600

const replySchema = z.object({ description: z.string() })

const INSTRUCTIONS = `A language model makes mistakes when it calls a tool. Rewrite one description so that it stops making them.
- Keep all that the present description says, and add one or two short sentences.
- State the general rule behind the mistakes, with an example value where that helps. Do not quote the requests.
- Claim nothing that the tool cannot do.
- Write plain text, not a schema, in the language of the present description.
Reply with one JSON object: {"description": "the new text"}`

/** Asks a model for one text at a time. What it wrote before the run was resumed is not asked for again. */
export class Proposer {
  constructor(
    readonly writer: Writer,
    readonly proposals: Proposal[],
  ) {}

  earlier(subject: Subject, round: number): Proposal | undefined {
    return this.proposals.find((each) => each.round === round && textKey(each) === textKey(subject))
  }

  /** Rejects where the endpoint fails. A reply that cannot be used comes back with its `flaw`. */
  async propose(subject: Subject, present: string, round: number): Promise<Proposal> {
    const { tool, parameter, path } = subject
    const asked = this.writer.consultations.length
    let written: Pick<Proposal, 'text' | 'flaw'>
    try {
      const { description } = await this.writer.write(
        { system: INSTRUCTIONS, user: prompt(subject, present) },
        replySchema,
      )
      written = { text: description.trim(), flaw: flawOf(description.trim(), present, subject.tried) }
    } catch (error) {
      if (!(error instanceof UnusableReplyError)) throw error
      written = { text: error.reply, flaw: error.message }
    }
    this.proposals.push({
      tool,
      parameter,
      path,
      round,
      requests: this.writer.consultations.length - asked,
      ...written,
    })
    return this.proposals.at(-1)!
  }
}

function flawOf(text: string, present: string, tried: string[]): string | undefined {
  if (text === '' || text === 'the new text') return 'It holds no description.'
  if (/^(\{\s*["']|\[\s*[{"']|```)/.test(text)) return 'It is data or a schema, where text was due.'
  if (text.length > present.length + MOST_GROWTH) return `It adds more than ${MOST_GROWTH} characters.`
  return [present.trim(), ...tried].includes(text) ? 'It has been tried already.' : undefined
}

function prompt(subject: Subject, present: string): string {
  const { tools, tool, parameter, path, open, cases, tried } = subject
  const nameOf = (id: string): string => tools[id]!.name ?? id
  const describeTool = (id: string): object => ({
    name: nameOf(id),
    description: clip(tools[id]!.description ?? '', LONGEST_QUOTE),
  })
  const faults = spreadOverPatterns(open.filter((fault) => fault.path === path))
  const describeFault = (fault: Blame): object => {
    const testCase = cases.find(({ id }) => id === fault.case)!
    const instead = fault.pattern === 'needless-call' && fault.due ? `, in place of ${toJson(fault.due)}` : ''
    return {
      request: saidIn(testCase)
        .slice(-MOST_MESSAGES)
        .map((text) => clip(text, LONGEST_QUOTE))
        .join('\n'),
      mistake: `The model ${describeMistake(fault.pattern!, fault)}${instead}.`,
    }
  }
  const confused = faults
    .flatMap(({ sent, due }) => (parameter === null ? [sent, due] : []))
    .filter((id): id is string => typeof id === 'string' && id !== tool && own(tools, id) !== undefined)
  const { description: _description, ...schema } = schemaOf(subject).node
  return [
    ...section('The tool', [describeTool(tool)]),
    ...section('The parameter', parameter === null ? [] : [{ name: parameter, schema }]),
    ...section('Tools that it is confused with', [...new Set(confused)].map(describeTool)),
    ...section('Mistakes', faults.map(describeFault)),
    ...section('Descriptions that did not help', tried.filter((text) => text !== present).slice(-2)),
    ...section(`The present description of ${toJson(parameter ?? nameOf(tool))}, for you to rewrite`, [present]),
  ].join('\n\n')
}

/** One fault of each pattern, then a second of each, so that a common pattern does not crowd out the rest. */
function spreadOverPatterns(all: Blame[]): Blame[] {
  const faults = [...new Map(all.map((fault) => [fault.case, fault])).values()]
  const turnOf = (fault: Blame): number => faults.filter(({ pattern }) => pattern === fault.pattern).indexOf(fault)
  return faults.toSorted((left, right) => turnOf(left) - turnOf(right)).slice(0, MOST_FAILURES)
}
