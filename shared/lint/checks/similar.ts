import type { Definition } from '../../format/tool'
import { spaced, substanceOf } from '../prose'

/** The share of their terms that two tools must have in common. */
const ALIKE = 0.75
const FEWEST_TERMS = 2

/** What a tool does to its subject. Many of these verbs fit any tool, and so are not among its terms. */
const ACTIONS = [
  /\b(?:get|read|fetch|retrieve|list|show|view|find|search|look|query|check|return)(?:e?s)?\b|获取|查询|查看|读取|列出|搜索/,
  /\b(?:create|add|insert|book|place|submit|send|post)s?\b|创建|新建|添加|新增|预订|提交|发送/,
  /\b(?:update|edit|change|modify|set|rename|renew|move)s?\b|更新|修改|编辑|设置/,
  /\b(?:delete|remove|cancel|revoke|close|archive|clear|void)s?\b|删除|移除|取消|撤销|关闭/,
]

export interface Gist extends Pick<Definition, 'name' | 'description'> {
  id: string
  terms: string[]
  /** The terms that its name and its description both hold. */
  theme: string[]
  action: RegExp | undefined
}

export function gistOf(id: string, { name, description }: Definition): Gist {
  const terms = [...new Set(substanceOf(description))]
  const theme = substanceOf(name).filter((term) => terms.includes(term))
  return { id, name, description, terms, theme, action: firstAction(description) }
}

function firstAction(description: string): RegExp | undefined {
  const text = spaced(description)
  return ACTIONS.filter((action) => action.test(text)).sort((left, right) => text.search(left) - text.search(right))[0]
}

/** For each tool, the first that reads like it, among those that a model may see beside it. */
export function findLookalikes(
  gists: Gist[],
  areOfferedTogether: (left: string, right: string) => boolean,
): Map<string, Gist> {
  const lookalikes = new Map<string, Gist>()
  const holders = new Map<string, number[]>()
  const shared = new Uint32Array(gists.length)
  for (const [index, gist] of gists.entries()) {
    if (gist.terms.length < FEWEST_TERMS) continue
    const met: number[] = []
    for (const term of gist.terms) {
      if (!holders.has(term)) holders.set(term, [])
      for (const earlier of holders.get(term)!) if (shared[earlier]!++ === 0) met.push(earlier)
      holders.get(term)!.push(index)
    }
    for (const earlier of met) {
      const other = gists[earlier]!
      const overlap = shared[earlier]! / (gist.terms.length + other.terms.length - shared[earlier]!)
      shared[earlier] = 0
      if (overlap < ALIKE || (lookalikes.has(gist.id) && lookalikes.has(other.id))) continue
      if (gist.action && other.action && gist.action !== other.action) continue
      if (pointsTo(gist, other) || pointsTo(other, gist) || !areOfferedTogether(gist.id, other.id)) continue
      if (!lookalikes.has(gist.id) && !standsOut(gist, other)) lookalikes.set(gist.id, other)
      if (!lookalikes.has(other.id) && !standsOut(other, gist)) lookalikes.set(other.id, gist)
    }
  }
  return lookalikes
}

/** A description that names the other tool has drawn the line between them. */
function pointsTo({ description }: Gist, { name }: Gist): boolean {
  return description.includes(/[_-]|[a-z][A-Z]/.test(name) ? name : `\`${name}\``)
}

/** One word is enough where the name stresses it too: soccer scores, basketball scores. */
function standsOut({ theme }: Gist, other: Gist): boolean {
  return theme.some((term) => !other.terms.includes(term))
}
