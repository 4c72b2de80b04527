import { own } from '../../json'
import { sentencesOf } from '../../language/sentences'
import type { Remark } from '../finding'
import { EXAMPLE, spaced, distinctiveTermsOf } from '../prose'
import type { Parameter, Subject } from '../subject'

const WHEN_TO_USE =
  /(?<!(?:not|n't|n’t|never) )\b(?:use|call|invoke|choose|prefer|run)(?: (?:it|this|me)(?: tool| function)?)?(?: only| first)? (?:when|whenever|if|for|to|before|after|instead)\b|\b(?:useful|helpful|ideal|perfect|essential|best|good|great|suitable|intended|meant|designed|used|called) (?:for|when|to)\b|\b(?:when|whenever|if) (?:the |a )?(?:user|you|asked|someone)\b|\bfor (?:questions|requests)\b|\bwhen to use\b|时[，,]?\s*(?:请|应|可|才|再|先)?(?:使用|调用|用)|(?<!不)(?:适用于|适合)|(?<!不要|不能|不可|不|勿)用[于来]|使用场景|当用户|如果用户/i
const WHEN_NOT =
  /\b(?:not|never|cannot|only|instead|rather than|unless|except|avoid|without|deprecated|prefer)\b|n['’]t\b|\bfor [^.]{1,60}, (?:use|call|see)\b|不要|不适|不用|不能|不可|不支持|不包|不含|不会|不提供|无法|勿|仅|只|而非|而不是|除非|禁止|[改请]用/i
const RETURNS =
  /\b(?:return|respond|repl(?:y|ies)|output|yield|result|gives?\b|produce|provide|answers?\b|reports?\b|echo|tells?\b|show|display)|返回|输出|得到|给出|结果|提供/i
/** "Calculates the area of a circle" names its result by naming its job. */
const NAMES_ITS_RESULT =
  /\b(?:get|fetch|retrieve|obtain|calculate|compute|convert|count|estimate|predict|forecast|determine|find|locate|list|read|look|search|identify|generate|translate|solve|check|recommend|suggest|extract|sum|add|subtract|multipl(?:y|ie)|divide|measure|quer(?:y|ie)|sort)(?:e?s)?\b|获取|查询|计算|转换|统计|列出|读取|搜索|查找|翻译|生成/i
/** …unless the job is named as loosely as "gets details". */
const LOOSE_RESULT =
  /^(?:\S+ ){1,4}(?:details?|info|information|data)\b(?!.*(?:includ|such as|like|:))|(?:信息|数据|详情)[。.]?$/i

const VAGUE_NAME =
  /^(?:(?:my|new|the|do|get|run|handle|process|execute|exec|call|tool|func|function|fn|helper|util|utils|api|action|task|data|info|stuff|thing|it|main|test|temp|tmp|foo|bar|misc|untitled|v?\d+)\d*(?: |$))+$/

export function* checkDescription({ name, description, parameters, allParameters }: Subject): Generator<Remark> {
  if (VAGUE_NAME.test(spaced(name))) {
    const message = `The name \`${name}\` would fit any tool. Name the action and its object, as \`get_weather\` does.`
    yield { rule: 'vague-name', path: ['name'], message }
  }

  const path = ['description']
  const substance = distinctiveTermsOf(description)
  const inName = new Set(distinctiveTermsOf(name))
  // Until it says what the tool does, finer advice is noise.
  if (substance.length === 0) {
    const problem = description.trim() ? 'The description would fit any tool' : 'The tool has no description'
    return yield { rule: 'no-purpose', path, message: `${problem}. Say what it does, and to what.` }
  }
  if (substance.every((term) => inName.has(term)) && sentencesOf(description).length === 1) {
    const message = 'The description only repeats the name. Add what the name cannot say: scope, source or result.'
    return yield { rule: 'repeats-name', path, message }
  }

  if (!WHEN_TO_USE.test(description))
    yield { rule: 'no-when-to-use', path, message: 'Say when to use the tool: “Use it when the user asks …”.' }
  if (!WHEN_NOT.test(description))
    yield { rule: 'no-when-not', path, message: 'Say what the tool is not for: “Not for …”.' }
  if (!RETURNS.test(description) && (!NAMES_ITS_RESULT.test(description) || LOOSE_RESULT.test(description)))
    yield { rule: 'no-returns', path, message: 'Say what comes back: “Returns …”.' }

  const freeText = allParameters.find(isFreeText)
  const hasExample = EXAMPLE.test(description) || own(parameters, 'examples') || allParameters.some(showsExample)
  if (freeText && !hasExample)
    yield {
      rule: 'no-example',
      path,
      message: `Nothing shows an example. Give one, such as a value of ${freeText.label}.`,
    }
}

function isFreeText({ type, keyword, description }: Parameter): boolean {
  const isSettled = ['enum', 'const', 'format'].some(keyword) || /format|YYYY|格式/i.test(description)
  return type === 'string' && !isSettled
}

export function showsExample({ keyword, description }: Parameter): boolean {
  return keyword('examples') !== undefined || keyword('example') !== undefined || EXAMPLE.test(description)
}
