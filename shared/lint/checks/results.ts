import type { Fixture, Tool } from '../../format/tool'
import { asText, parseJson, type Json, type Path } from '../../json'
import { termsOf } from '../../language/terms'
import { count, quote } from '../../text'
import type { Remark } from '../finding'

const LONGEST_JSON_RESULT = 4000

const SAYS_NOTHING = new Set(
  termsOf(`error err exception fail failed failure fault invalid bad wrong went something unknown unexpected internal server
    occurred happened request operation call input argument parameter code status http sorry oops problem issue undefined
    null none false object nan unable complete process execution`),
)
const SAYS_NOTHING_IN_CHINESE =
  /错误|失败|异常|出错|未知|系统|内部|服务器?|请求|操作|调用|执行|发生|出现|参数|输入|无效|抱歉|[码了]/g
const STACK_TRACE = /\n\s+at .+:\d+|Traceback \(most recent call last\)/
const PROGRAMMING_SLIP = /Cannot read propert|is not a function|is not defined$|is not iterable|'NoneType' object/

/** What the model was told by one call. `source` starts a sentence: "This fixture", "In the last run, it". */
export function checkOutcome(
  { result, error }: Pick<Fixture, 'result' | 'error'>,
  path: Path,
  source: string,
): Remark[] {
  if (error !== undefined) {
    const isEmpty = termsOf(error.replace(SAYS_NOTHING_IN_CHINESE, ' ')).every((term) => SAYS_NOTHING.has(term))
    if (!isEmpty && !STACK_TRACE.test(error) && !PROGRAMMING_SLIP.test(error)) return []
    const message = `${source} fails with ${quote(error, 60)}. Tell the model what was wrong, and what to try instead.`
    return [{ rule: 'unhelpful-error', path, message }]
  }
  const text = result === undefined ? '' : asText(result)
  if (text.length <= LONGEST_JSON_RESULT || !isJson(result!)) return []
  const message = `${source} returns ${count(text.length, 'character')} of raw JSON. Return only what the model needs.`
  return [{ rule: 'raw-dump', path, message }]
}

function isJson(result: Json): boolean {
  return typeof (typeof result === 'string' ? parseJson(result) : result) === 'object'
}

export function checkFixtures(fixtures: Fixture[], path: Path): Remark[] {
  return fixtures.flatMap((fixture, index) =>
    checkOutcome(fixture, [...path, index, fixture.error === undefined ? 'result' : 'error'], `Fixture ${index + 1}`),
  )
}

/** The results and errors that are written in a tool's own file. */
export function checkWrittenResults({ fixtures = [], http }: Tool): Remark[] {
  const httpErrors = Object.entries(http?.errors ?? {}).flatMap(([status, error]) =>
    checkOutcome({ error }, ['http', 'errors', status], `On \`${status}\`, the tool`),
  )
  return [...checkFixtures(fixtures, ['fixtures']), ...httpErrors]
}
