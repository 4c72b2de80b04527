import type { Definition } from '../../format/tool'
import { spaced, distinctiveTermsOf } from '../prose'

/** The share of their terms that two tools must have in common. */
const ALIKE = 0.75
const FEWEST_TERMS = 2

/** What a tool does to its subject. Many of these verbs fit any tool, and so are not among its terms. */
const ACTIONS = [
  /\b(?:get|read|fetch|retrieve|list|show|view|find|search|look|query|check|return|describe|display|inspect|track)(?:e?s)?\b|获取|查询|查看|查找|读取|列出|搜索|显示/,
  /\b(?:create|add|insert|book|place|submit|send|post)s?\b|创建|新建|添加|新增|预订|提交|发送/,
  /\b(?:update|edit|change|modify|set|rename|renew|move)s?\b|更新|修改|编辑|设置/,
  /\b(?:delete|remove|cancel|revoke|close|archive|clear|void|abort|destroy|terminate|stop|withdraw|refund)s?\b|删除|移除|取消|撤销|撤回|关闭|终止|作废|退订/,
]

export interface ToolTerms extends Pick<Definition, 'name' | 'description'> {
  id: string
  terms: string[]
  /** The terms that its name and its description both hold. */
  theme: string[]
  action: RegExp | undefined
}

export function toolTermsOf(id: string, { name, description }: Definition): ToolTerms {
  const terms = [...new Set(distinctiveTermsOf(description))]
  const theme = distinctiveTermsOf(name).filter((term) => terms.includes(term))
  return { id, name, description, terms, theme, action: firstAction(name) ?? firstAction(description) }
}

function firstAction(words: string): RegExp | undefined {
  const text = spaced(words)
  return ACTIONS.filter((action) => action.test(text)).sort((left, right) => text.search(left) - text.search(right))[0]
}

/** For each tool, the first that reads like it, among those that a model may see beside it. */
export function findLookalikes(
  tools: ToolTerms[],
  areOfferedTogether: (left: string, right: string) => boolean,
): Map<string, ToolTerms> {
  const lookalikes = new Map<string, ToolTerms>()
  const holders = new Map<string, number[]>()
  const shared = new Uint32Array(tools.length)
  for (const [index, tool] of tools.entries()) {
    if (tool.terms.length < FEWEST_TERMS) continue
    const met: number[] = []
    for (const term of tool.terms) {
      if (!holders.has(term)) holders.set(term, [])
      for (const earlier of holders.get(term)!) if (shared[earlier]!++ === 0) met.push(earlier)
      holders.get(term)!.push(index)
    }
    for (const earlier of met) {
      const other = tools[earlier]!
      const overlap = shared[earlier]! / (tool.terms.length + other.terms.length - shared[earlier]!)
      shared[earlier] = 0
      if (overlap < ALIKE || (lookalikes.has(tool.id) && lookalikes.has(other.id))) continue
      if (actsOtherwise(tool, other) || actsOtherwise(other, tool)) continue
      if (pointsTo(tool, other) || pointsTo(other, tool) || !areOfferedTogether(tool.id, other.id)) continue
      if (!lookalikes.has(tool.id) && !standsOut(tool, other)) lookalikes.set(tool.id, other)
      if (!lookalikes.has(other.id) && !standsOut(other, tool)) lookalikes.set(other.id, tool)
    }
  }
  return lookalikes
}

/** A verb that is not listed still shows, as a word that only this tool stresses: `suspend_account`, "Suspends an account". */
function actsOtherwise(tool: ToolTerms, other: ToolTerms): boolean {
  return other.action !== undefined && (tool.action ? tool.action !== other.action : standsOut(tool, other))
}

/** A description that names the other tool has drawn the line between them. */
function pointsTo({ description }: ToolTerms, { name }: ToolTerms): boolean {
  return description.includes(/[_-]|[a-z][A-Z]/.test(name) ? name : `\`${name}\``)
}

/** One word is enough where the name stresses it too: soccer scores, basketball scores. */
function standsOut({ theme }: ToolTerms, other: ToolTerms): boolean {
  return theme.some((term) => !other.terms.includes(term))
}
