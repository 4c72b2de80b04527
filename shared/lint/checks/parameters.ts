import { asText, valueAt } from '../../json'
import { escapeRegExp } from '../../text'
import type { Remark } from '../finding'
import { listedValues, spaced } from '../prose'
import type { Parameter, Subject } from '../subject'
import { showsExample } from './description'

const VAGUE_NAME = /^(?:arg|args|param|params|data|info|obj|val|var|tmp|foo|bar|stuff|thing|str|flag|opt|p) ?\d*$/
/** Words that a description can add to a name without saying more. */
const PADDING = /^(?:the|a|an|of|s|for|to|use|this|is|value|parameter|specified|given|的|参数|值)$/

const DATE_NAME = /(?:^| )(?:date|datetime|time|timestamp|deadline|birthday|dob)$|^date | at$|日期|时间$/
const DATE_PROSE = /^(?:the )?(?:\w+ )?date\b|^\p{Script=Han}{0,6}(?:日期|时间)(?:$|[，。,（])/iu
const FORMAT = /format|\d|yy|hh:|mm[-/:]|\b(?:iso|rfc|unix|epoch)\b|natural language|格式|年月日|时间戳/i

const MEASURE =
  /(?:^| )(?:distance|radius|diameter|length|width|height|depth|altitude|weight|mass|temperature|speed|velocity|acceleration|duration|timeout|delay|interval|time|period|area|volume|pressure|angle)$|(?:距离|半径|长度|宽度|高度|重量|温度|速度|时长|超时|间隔|面积)$/
const MEASURE_PROSE = /^\p{Script=Han}{0,8}(?:距离|半径|重量|温度|速度|时长|超时时间|间隔|面积)/u
const UNIT =
  /\b(?:units?|number of|per|ms|(?:milli|micro|nano)?sec(?:ond)?s?|mins?|minutes?|hours?|days?|weeks?|months?|years?|(?:kilo|centi|milli|nano)?(?:met(?:er|re)|gram|lit(?:er|re))s?|[kcmn]m|kg|lbs?|pounds?|ounces?|tons?|miles?|mph|feet|foot|ft|inch(?:es)?|yards?|acres?|celsius|fahrenheit|kelvin|degrees?|radians?|pascals?|atm|atmospheres?|psi|pixels?|px|bytes?|characters?|words?|tokens?|percent|beats?|bars?)\b|\bin (?!the\b|an?\b|which\b)\S|\(\S{1,8}\)|[°%℃]|\w\/\w|单位|[秒米克斤吨升天]|分钟|小时|公里|摄氏|华氏|像素/i
/** Geometry works in any unit, and the depth of a tree or the length of a list has none. */
const ANY_UNIT =
  /\b(?:triangle|circle|rectangle|square|sphere|cylinder|cone|polygon|shape|side|base|tree|recursion|nesting|list|array|string|text|password|sequence)\b|三角形|圆|矩形|字符|列表/i

const SHARE =
  /(?:^| )(?:(?:interest|growth|tax|discount|inflation|return|success|dropout) rate|opacity)$|利率|税率|折扣/
const SCALE = /(?:^| )(?:rating|priority|severity|brightness|confidence)$|评分|优先级|亮度/
const SCALE_PROSE = /^\p{Script=Han}{0,6}(?:评分|优先级|亮度|利率|税率|折扣)/u
const OPEN_SCALE = /\b(?:elo|chess|players?)\b/i
const RANGE = /\d|%|\b(?:decimal|fraction|scale|stars?)\b|\b(?:in|as|as a) percent|小数|百分/i

const CHOICE =
  /^(?:(?:\w+ )?(?:mode|status|unit|units|format)|type|kind|sort|sort by|sort order|order|level)$|^(?:模式|状态|单位|类型)$/

/** Does each parameter give its meaning, and its format, unit, range or allowed values? */
export function* checkParameters(subject: Subject): Generator<Remark> {
  for (const parameter of subject.allParameters) {
    const { name, label, path, description, keyword } = parameter
    if (VAGUE_NAME.test(spaced(name)) && description.length < 20)
      yield { rule: 'vague-name', path, message: `${label} would fit any parameter. Name what it holds.` }
    if (!['type', 'enum', 'const', '$ref', 'properties', 'anyOf', 'oneOf'].some((key) => keyword(key) !== undefined))
      yield { rule: 'untyped-parameter', path, message: `${label} has no type.` }
    const remark = checkForm(parameter, subject) ?? checkMeaning(parameter, subject)
    if (remark) yield { ...remark, path: [...path, 'description'] }
  }
}

type Lack = Pick<Remark, 'rule' | 'message'> | undefined

function checkMeaning(parameter: Parameter, subject: Subject): Lack {
  const { name, label, description, keyword } = parameter
  const speaksForItself =
    keyword('const') !== undefined || keyword('properties') || valueAt(keyword('items'), ['properties'])
  if (speaksForItself) return undefined
  if (!description.trim()) {
    const isExplained = valueAt(keyword('items'), ['description']) || explains(subject.description, name)
    return isExplained ? undefined : { rule: 'undescribed-parameter', message: `${label} has no description.` }
  }
  const wordsOf = (text: string): string[] =>
    spaced(text)
      .split(/[^\p{L}\p{N}]+|的/u)
      .filter((word) => word && !PADDING.test(word))
  const inName = wordsOf(name)
  const onlyRepeats = wordsOf(description).every((word) => inName.includes(word))
  if (!onlyRepeats || keyword('enum') || keyword('format') || showsExample(parameter)) return undefined
  const message = `The description of ${label} only repeats its name. Say what a good value looks like.`
  return { rule: 'parameter-repeats-name', message }
}

function checkForm(parameter: Parameter, subject: Subject): Lack {
  const { label, type, description, keyword, siblings } = parameter
  if (keyword('enum') || keyword('const') !== undefined) return undefined
  const name = spaced(parameter.name)

  if (type === 'string') {
    if (keyword('format') || keyword('pattern') || showsExample(parameter) || listedValues(description).length > 0)
      return undefined
    const isFormatGiven =
      FORMAT.test(`${description} ${asText(keyword('default') ?? '')}`) || /yyyy|iso ?8601/i.test(subject.description)
    if ((DATE_NAME.test(name) || DATE_PROSE.test(description)) && !isFormatGiven)
      return {
        rule: 'no-format',
        message: `${label} is a date or a time. Give its format, such as YYYY-MM-DD or HH:MM.`,
      }
    if (CHOICE.test(name) && !/\bor\b|[,/|、或]/.test(description))
      return { rule: 'no-allowed-values', message: `${label} reads like a choice. List its values in an \`enum\`.` }
  }

  if (type === 'number' || type === 'integer') {
    const isUnitGiven =
      UNIT.test(`${name} ${description}`) ||
      /\bunits?\b|单位/.test(spaced([...siblings, subject.description].join(' ')))
    if ((MEASURE.test(name) || MEASURE_PROSE.test(description)) && !isUnitGiven && !ANY_UNIT.test(description))
      return { rule: 'no-unit', message: `${label} is a measure. Give its unit.` }
    if (keyword('maximum') !== undefined || keyword('exclusiveMaximum') !== undefined || RANGE.test(description))
      return undefined
    if (SHARE.test(name) && keyword('default') === undefined)
      return { rule: 'no-range', message: `Say whether ${label} is a fraction (0.05) or a percentage (5).` }
    if (
      (SCALE.test(name) || SCALE_PROSE.test(description)) &&
      !OPEN_SCALE.test(`${description} ${subject.description}`)
    )
      return { rule: 'no-range', message: `${label} is on a scale. Give its \`minimum\` and \`maximum\`.` }
  }
  return undefined
}

/** True where a tool's description takes up a parameter: "`path`", "path: …", "the paths must …". */
function explains(description: string, name: string): boolean {
  const escaped = escapeRegExp(name)
  const forms = `[\`'"]${escaped}[\`'"]|(?<!\\w)${escaped}(?:s? (?:should|must|is|are)\\b| ?(?:\\(\\w+\\))?[:：]| ?(?:是|为|表示))`
  return new RegExp(forms, 'i').test(description)
}
