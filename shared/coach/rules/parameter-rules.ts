import { partsOf } from '../../fix-first/due-values'
import { holdsWords } from '../../fix-first/likeness'
import { requestOf } from '../../format/case'
import { asText, isNumeric, isObject, jsonEqual, valueAt } from '../../json'
import { typeOf } from '../../schema/navigate'
import { escapeRegExp } from '../../text'
import type { Blame } from '../blame'
import type { Demand } from '../demands'
import { cuesOf } from './cues'
import { describeChoosing } from './first-words'
import {
  asArgument,
  casesDisagree,
  choicesOf,
  demandsOn,
  examplesOf,
  isRequired,
  mayShow,
  MOST_EXAMPLES,
  schemaOf,
  valuesOf,
} from './parameter-facts'
import { byItem, describeShape, hangsOnToday, maskOf, partsIn, usualParts } from './shapes'
import { commonest, fillerOf, holdsForMost, literal, type Language, type Rule, type Subject } from './subject'

const MOST_CHOICES_LISTED = 20

/** Examples of a plain number teach nothing. */
function describeExamples(subject: Subject, faults: Blame[], language: Language): string {
  return language.anyOf(examplesOf(subject, faults).filter((value) => !isNumeric(value)))
}

function wasSaid({ cases }: Subject, { case: id, sent }: Blame): boolean {
  const request = requestOf(cases.find((testCase) => testCase.id === id)!)
  return (typeof sent === 'string' || isNumeric(sent)) && holdsWords(request, String(sent))
}

/** For each of the user's own words that the model passed on, the value that it stands for. */
function describeMappings(subject: Subject, faults: Blame[], language: Language): string | undefined {
  const mapped = byItem(faults).filter(
    (fault) => fault.due !== undefined && wasSaid(subject, fault) && !hangsOnToday(fault.due, asText(fault.sent!)),
  )
  const length = usualParts(faults.map(({ due }) => due))
  const pairs = commonest(
    mapped.filter(({ due }) => partsIn(due).length === length).map(({ sent, due }) => [sent!, due!]),
    Infinity,
  )
  const parts = pairs
    .filter(([sent], index) => pairs.findIndex(([other]) => jsonEqual(other, sent)) === index)
    .slice(0, isNumeric(pairs[0]?.[1]) ? 1 : MOST_EXAMPLES)
    .map((pair) => pair.map(literal))
    .map(([sent, due]) => language.say(`For ${sent} send ${due}.`, `${sent} 应写成 ${due}。`))
  return language.sentences(...parts) || undefined
}

/** The words by which users ask for a choice without naming it. */
function describeCues(subject: Subject, faults: Blame[], language: Language): string | undefined {
  const { demands, parameter, path, tool, tools } = subject
  const own = demandsOn(subject)
  const requests = [...new Set(demands.map(({ request }) => request))]
  const otherValues = demands.filter((demand) => demand.path !== path).flatMap(({ due }) => due.map(asText))
  const ignore = [tools[tool]!.name ?? tool, ...otherValues].join(' ')
  const missed = commonest(
    byItem(faults).flatMap(({ due }) => due),
    MOST_EXAMPLES,
  )
  const parts = missed.map((value) => {
    const asking = own
      .filter(({ due }) => (due as unknown[]).flat().some((each) => jsonEqual(each, value)))
      .map(({ request }) => request)
    const unnamed = asking.filter((request) => !holdsWords(request, asText(value)))
    const others = requests.filter((request) => !asking.includes(request))
    // The parameter's name is a cue only for its commonest value: "free" says yes to `free_entry`, and not no.
    const name = jsonEqual(value, commonest(valuesOf(subject), 1)[0]) ? parameter! : ''
    const cues = language.anyOf(cuesOf(unnamed, others, { name, ignore }))
    const choice = literal(value)
    return (
      cues &&
      language.say(`Use ${choice} if the user says something like ${cues}.`, `用户提到 ${cues} 等时，填 ${choice}。`)
    )
  })
  return language.sentences(...parts) || undefined
}

/** The value as a request has it, with the words that lead up to it. */
function inContext({ request, due: [value] }: Demand): string | undefined {
  if (typeof value !== 'string' && !isNumeric(value)) return undefined
  const lead = String.raw`(?:\p{Script=Han}{1,4}|(?<!\p{L})(?:\p{Ll}{1,20} ){1,2})`
  return new RegExp(`${lead}${escapeRegExp(String(value))}`, 'u').exec(request)?.[0]
}

export const PARAMETER_RULES: Record<string, Rule> = {
  type: {
    patterns: ['wrong-type'],
    phrase(subject, faults, language) {
      const [value] = examplesOf(subject, faults)
      if (value === undefined) return []
      const [english, chinese] = Array.isArray(value)
        ? ['a list', '列表']
        : isObject(value)
          ? ['an object', '对象']
          : typeof value === 'string'
            ? ['one string, in quotes', '一个带引号的字符串']
            : isNumeric(value)
              ? ['a number, without quotes', '不带引号的数字']
              : ['true or false, without quotes', '不带引号的 true 或 false']
      const [right, wrong] = [literal(value), language.anyOf(commonest([faults[0]!.sent], 1))]
      return [
        language.say(`Send ${english}, such as ${right}.`, `填写${chinese}，例如 ${right}。`),
        wrong && language.say(`Write it like ${right}, never like ${wrong}.`, `写成 ${right}，不要写成 ${wrong}。`),
      ]
    },
  },

  form: {
    patterns: ['format', 'wrong-value'],
    phrase(subject, faults, language) {
      if (choicesOf(subject).length > 0 || casesDisagree(subject, faults)) return []
      const values = valuesOf(subject)
      const examples = describeExamples(subject, faults, language)
      const mask = maskOf(values)
      if (mask) {
        const format =
          language.say(`Use the format ${mask}`, `格式为 ${mask}`) +
          (/HH/.test(mask) ? language.say(', on the 24-hour clock', '（24 小时制）') : '')
        const meant = language.say('Work it out from what the user says.', '根据用户的说法推算。')
        const suchAs = examples && language.say(`, such as ${examples}`, `，例如 ${examples}`)
        const stop = language.say('.', '。')
        return [format + stop, language.sentences(format + suchAs + stop, meant)]
      }
      const own = demandsOn(subject)
      const patterns = own.flatMap(({ expected }) => partsOf(expected).map((part) => valueAt(part, ['$regex'])))
      const [pattern] = commonest(patterns, 1)
      const shape = describeShape(own, faults, language)
      const mappings = describeMappings(subject, faults, language)
      const isCopied = ({ request, due }: Demand): boolean => due.some((value) => request.includes(asText(value)))
      const named = own.filter(({ due }) => due.length > 0)
      const copy =
        holdsForMost(named, isCopied) &&
        holdsForMost(faults, (fault) => named.some((demand) => demand.case === fault.case && isCopied(demand))) &&
        language.say('Copy it exactly as the user wrote it.', '按用户的原话填写，不要改写。')
      const isForm =
        faults.some((fault) => fault.pattern === 'format') && values.every((value) => typeof value === 'string')
      return [
        isForm &&
          examples &&
          language.sentences(
            language.say(`Always write it in this form: ${examples}.`, `一律写成这种形式：${examples}。`),
            shape,
          ),
        mappings && language.sentences(shape, mappings),
        copy,
        !isForm &&
          examples &&
          language.sentences(shape, language.say(`For example, ${examples}.`, `例如 ${examples}。`)),
        typeof pattern === 'string' &&
          /^\^.*(\\[dw]|\[)/.test(pattern) &&
          own.length > 1 &&
          holdsForMost(patterns, (each) => each === pattern) &&
          language.say(`It must match the pattern \`${pattern}\`.`, `必须符合正则表达式 \`${pattern}\`。`),
      ]
    },
  },

  choice: {
    patterns: ['outside-enum', 'wrong-value', 'left-out'],
    phrase(subject, faults, language) {
      const choices = choicesOf(subject)
      const wrong = faults.filter(({ pattern }) => pattern !== 'left-out')
      // A required value needs no cue to be sent.
      if (choices.length === 0 || (wrong.length === 0 && isRequired(subject))) return []
      const cues = describeCues(subject, faults, language)
      const mappings = describeMappings(subject, wrong, language)
      const listed = language.anyOf(choices)
      const list =
        faults.some(({ pattern }) => pattern === 'outside-enum') &&
        (choices.length > MOST_CHOICES_LISTED
          ? language.say('Use only the listed values, spelled exactly.', '只能使用列出的值，写法须完全一致。')
          : language.say(`It must be exactly ${listed}.`, `只能是 ${listed}。`))
      return [language.sentences(cues, mappings), list && language.sentences(list, cues)]
    },
  },

  presence: {
    patterns: ['left-out'],
    phrase(subject, faults, language) {
      const mask = maskOf(valuesOf(subject))
      const examples = describeExamples(subject, faults, language)
      const missed = demandsOn(subject).filter((demand) => faults.some((fault) => fault.case === demand.case))
      const contexts = language.anyOf(commonest(missed.map(inContext), MOST_EXAMPLES))
      const shown = mask
        ? language.say(`, in the format ${mask}`, `，格式为 ${mask}`)
        : examples && language.say(`, such as ${examples}`, `，例如 ${examples}`)
      // An enum shows its own values, and so does the rule for the form.
      const isShown = choicesOf(subject).length > 0 || subject.earlier.some(({ pattern }) => pattern === 'format')
      const form = isShown ? '' : shown
      const sent = commonest(valuesOf(subject), 2)
        .filter((value) => mayShow(subject, value))
        .map((value) => asArgument(subject, value))
      return [
        isRequired(subject) &&
          !subject.mayWrite &&
          sent.length > 0 &&
          language.say(`Required. Always send it, as in ${sent.join(' or ')}.`, `必填，例如 ${sent.join(' 或 ')}。`),
        language.say(`Always set it when the user mentions it${form}.`, `只要用户提到，就必须填写${form}。`),
        contexts &&
          language.say(
            `Never leave it out when the request has one, as in ${contexts}.`,
            `请求里有这项信息时不要遗漏，比如 ${contexts}。`,
          ),
        language.say('Required whenever the request gives or implies it.', '请求中给出或暗示了这项信息时必填。'),
      ]
    },
  },

  absence: {
    patterns: ['made-up', 'misplaced'],
    phrase(subject, all, language) {
      const isDue = (fault: Blame): boolean =>
        demandsOn(subject).some((each) => each.case === fault.case && each.due.length > 0)
      const faults = all.filter((fault) => fault.pattern === 'made-up' || !isDue(fault))
      if (faults.length === 0 || isRequired(subject)) return []
      const asks = typeOf(schemaOf(subject)) === 'boolean' ? 'asks for it' : 'names one'
      const fallback = fillerOf(subject, schemaOf(subject))
      const [english, chinese] =
        fallback === null ? ['leave it out', '不要填写'] : [`use ${literal(fallback)}`, `填 ${literal(fallback)}`]
      const guesses = language.anyOf(
        commonest(
          faults.map(({ sent }) => sent),
          2,
        ),
      )
      const sent = asArgument(subject, fallback)
      return [
        describeChoosing(subject, language),
        fallback === null
          ? language.say(`Leave it out unless the user ${asks}.`, '用户没有明确提到时，不要填写。')
          : language.say(`Unless the user ${asks}, send ${sent}.`, `用户没有明确提到时，传入 ${sent}。`),
        language.say(
          `Optional. If the user does not ask for a specific one, ${english}. Never guess.`,
          `可选。用户没有指定时${chinese}，不要猜测。`,
        ),
        guesses &&
          language.say(
            `Send ${guesses} only if the user says exactly that. By default, ${english}.`,
            `只有用户明确说出 ${guesses} 时才这样填，否则${chinese}。`,
          ),
      ]
    },
  },

  place: {
    patterns: ['misplaced'],
    phrase(subject, faults, language) {
      const fault = faults.find(
        ({ sentIn, sent }) => sentIn === subject.parameter && !choicesOf(subject).includes(sent!),
      )
      if (!fault) return []
      const [home, value] = [`\`${fault.dueIn}\``, language.anyOf(commonest([fault.sent], 1))]
      return [
        language.say(`Never put here what belongs in ${home}.`, `属于 ${home} 的内容不要填在这里。`),
        value &&
          language.say(
            `A value such as ${value} goes in ${home}, not here.`,
            `像 ${value} 这样的值应填在 ${home}，而不是这里。`,
          ),
      ]
    },
  },
}
