import type { Pattern } from '../../fix-first/fault'
import { expectedCalls, requestOf, type Case } from '../../format/case'
import { NO_PARAMETERS } from '../../format/tool'
import { asText, own, type Json } from '../../json'
import { cursorAt, propertiesOf, requiredOf } from '../../schema/navigate'
import { listNames } from '../../text'
import type { Blame } from '../blame'
import { expectsTool } from '../scope'
import { cuesOf } from './cues'
import { argumentsInOrder, describeExampleCalls, quotable } from './example-calls'
import { commonest, literal, type Language, type Rule, type Subject } from './subject'

/** So many example calls are shown at first. Each later try adds one to those that helped. */
const MOST_CALLS = 4
const OF_ARGUMENTS: Pattern[] = [
  'format',
  'made-up',
  'left-out',
  'outside-enum',
  'misplaced',
  'wrong-type',
  'wrong-value',
]

function casesOf({ cases }: Subject, faults: Blame[]): Case[] {
  return cases.filter(({ id }) => faults.some((fault) => fault.case === id))
}

function someRequests(subject: Subject, faults: Blame[], language: Language): string {
  const cases = quotable(subject, casesOf(subject, faults)).slice(0, 2)
  return language.anyOf(cases.map((testCase) => requestOf(testCase).trim()))
}

/** The words of the failing requests that the other side's requests lack. An argument's value is no topic. */
function topics(subject: Subject, faults: Blame[], isDue: boolean, language: Language): string {
  const others = subject.cases.filter((testCase) => expectsTool(testCase, subject.tool) !== isDue)
  const ignore = subject.demands.flatMap(({ due }) => due.map(asText)).join(' ')
  return language.anyOf(cuesOf(casesOf(subject, faults).map(requestOf), others.map(requestOf), { ignore }))
}

function nameOf({ tools }: Subject, id: Json | undefined): string | undefined {
  const tool = typeof id === 'string' ? own(tools, id) : undefined
  return tool && `\`${tool.name ?? asText(id!)}\``
}

export const TOOL_RULES: Record<string, Rule> = {
  use: {
    patterns: ['no-call', 'wrong-tool'],
    phrase(subject, faults, language) {
      const [words, requests] = [topics(subject, faults, true, language), someRequests(subject, faults, language)]
      const rival = nameOf(
        subject,
        commonest(
          faults.map(({ sent }) => sent),
          1,
        )[0],
      )
      const [english, chinese] = rival ? [`, not ${rival},`, `，不要用 ${rival}`] : ['', '']
      return [
        words &&
          language.say(
            `Use this tool${english} when the user mentions ${words}.`,
            `用户提到 ${words} 时使用本工具${chinese}。`,
          ),
        requests &&
          language.say(
            `Use this tool${english} for requests such as ${requests}.`,
            `遇到 ${requests} 这类请求时使用本工具${chinese}。`,
          ),
        !rival &&
          language.say(
            'Call it rather than answer from memory or ask for optional details.',
            '请直接调用本工具，不要凭记忆回答，也不要追问可选信息。',
          ),
      ]
    },
  },

  avoid: {
    patterns: ['needless-call'],
    phrase(subject, faults, language) {
      const [due] = commonest(
        faults.map((fault) => fault.due),
        1,
      )
      const rival = nameOf(subject, due)
      const alike = faults.filter((fault) => fault.due === due)
      const [words, requests] = [topics(subject, alike, false, language), someRequests(subject, alike, language)]
      const [english, chinese] = rival ? [`: use ${rival} for those`, `，请改用 ${rival}`] : ['', '']
      const required = listNames(
        requiredOf(cursorAt(subject.tools[subject.tool]!.parameters ?? NO_PARAMETERS)),
        Infinity,
      )
      return [
        words &&
          language.say(`Not for requests that mention ${words}${english}.`, `不要用于提到 ${words} 的请求${chinese}。`),
        requests &&
          language.say(`Not for requests such as ${requests}${english}.`, `不要用于 ${requests} 这类请求${chinese}。`),
        !rival &&
          required &&
          language.say(
            `Call it only when the user asks for this and has given ${required}. Otherwise answer or ask, without a call.`,
            `仅当用户确有此需求并给出了 ${required} 时才调用，否则直接回答或追问。`,
          ),
      ]
    },
  },

  more: {
    patterns: ['too-few-calls'],
    phrase: (_subject, _faults, language) => [
      language.say('Call it once for each item that the user asks about.', '用户问到几项，就分别调用几次。'),
      language.say(
        'One call covers one item. For several, make several calls.',
        '一次调用只处理一项；有多项时请多次调用。',
      ),
    ],
  },

  fewer: {
    patterns: ['too-many-calls'],
    phrase: (_subject, _faults, language) => [
      language.say(
        'Call it only for what the user asks, and never twice for the same thing.',
        '只为用户要求的内容调用，同一件事不要重复调用。',
      ),
    ],
  },

  order: {
    patterns: ['wrong-order'],
    phrase(subject, faults, language) {
      const earlier = casesOf(subject, faults).flatMap((testCase) => {
        const calls = expectedCalls(testCase)
        const last = Math.max(...calls.filter(({ tool }) => tool === subject.tool).map(({ step = 0 }) => step))
        return calls.filter(({ step = 0 }) => step < last).map(({ tool }) => tool)
      })
      const first = nameOf(subject, commonest(earlier, 1)[0])
      return [
        first &&
          language.say(
            `Where it needs a result of ${first}, wait for that result before you call it.`,
            `需要 ${first} 的结果时，先拿到结果再调用本工具。`,
          ),
      ]
    },
  },

  keys: {
    patterns: ['unknown-parameter'],
    phrase({ tools, tool }, _faults, language) {
      const keys = propertiesOf(cursorAt(tools[tool]!.parameters ?? NO_PARAMETERS)).map(([key]) => key)
      const names = listNames(keys, Infinity)
      return [
        names
          ? language.say(`It takes only ${names}.`, `只接受这些参数：${names}。`)
          : language.say('It takes no arguments.', '不接受任何参数。'),
      ]
    },
  },

  /** A small model closes a call early, unless it has read the whole list. */
  complete: {
    patterns: OF_ARGUMENTS,
    phrase(subject, _faults, language) {
      const keys = argumentsInOrder(subject)
      if (keys.length < 2) return []
      const list = keys.join(language.say(', ', '、'))
      const form = `{${keys.map((key) => `${literal(key)}: ...`).join(', ')}}`
      return [
        // A tool that writes must not be pressed for a value that the user did not give.
        subject.mayWrite
          ? language.say(
              `Send each of these that the request gives: ${list}.`,
              `请求里给出的这些参数都要传入：${list}。`,
            )
          : language.say(`Send the arguments in this form: ${form}.`, `按这个格式传入参数：${form}。`),
      ]
    },
  },

  examples: {
    patterns: OF_ARGUMENTS,
    phrase(subject, _faults, language, kept) {
      const examples = describeExampleCalls(subject, kept ? 1 : MOST_CALLS, language)
      return [examples && language.sentences(kept, examples)]
    },
  },
}
