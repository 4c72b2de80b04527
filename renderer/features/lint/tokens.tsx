import { useEffect, type ReactElement, type ReactNode } from 'react'
import { create } from 'zustand'
import { withoutBody, type Tool } from '#shared/format/tool'
import { own } from '#shared/json'
import { sum } from '#shared/numbers'
import { count, formatNumber, percent } from '#shared/text'
import type { ToolProps } from '../../app/feature'
import { openPage } from '../../state/navigation'
import { useSettledProject } from '../../state/project'
import { Button } from '../../ui/button'
import { PageBody } from '../../ui/page'
import TokenWorker from './token-worker?worker'

const METHOD =
  'An offline estimate: the definition as JSON, in the o200k vocabulary. Each provider counts in its own way.'

/** Loading the vocabulary keeps a core busy, which the launch needs first. */
const AFTER_LAUNCH_MS = 1000

const useEstimates = create<Record<string, number>>(() => ({}))
const sent = new Map<string, Tool>()
let worker: Worker | undefined

/** Has the worker count each tool that changed. */
export function TokenCounter(): null {
  const tools = useSettledProject((project) => project.tools)
  useEffect(() => {
    const changed = Object.entries(tools).filter(([id, tool]) => sent.get(id) !== tool)
    if (changed.length === 0) return
    const send = (): void => {
      for (const [id, tool] of changed) sent.set(id, tool)
      worker ??= new TokenWorker()
      worker.onmessage = ({ data }: MessageEvent<Record<string, number>>) =>
        useEstimates.setState((known) => ({ ...known, ...data }), true)
      worker.postMessage(Object.fromEntries(changed.map(([id, tool]) => [id, withoutBody(tool)])))
    }
    const timer = setTimeout(send, worker ? 0 : AFTER_LAUNCH_MS)
    return () => clearTimeout(timer)
  }, [tools])
  return null
}

function useTokens(): { rows: [id: string, tokens: number][]; total: number } {
  const estimates = useEstimates()
  const rows = Object.keys(useSettledProject((project) => project.tools)).map((id): [string, number] => [
    id,
    own(estimates, id) ?? 0,
  ])
  return { rows, total: sum(rows.map(([, tokens]) => tokens)) }
}

export function ToolTokens({ id }: ToolProps): ReactElement {
  const tokens = useEstimates((estimates) => own(estimates, id))
  return (
    <span className="tool-tokens muted small" title={METHOD}>
      {tokens === undefined ? 'Counting tokens…' : `About ${count(tokens, 'token')}`}
    </span>
  )
}

export function TotalTokens(): ReactNode {
  const { total } = useTokens()
  if (total === 0) return null
  return (
    <button
      type="button"
      className="status-item"
      title={METHOD}
      onClick={() => openPage({ kind: 'problems', tab: 'tokens' })}
    >
      Tools: about {count(total, 'token')}
    </button>
  )
}

export function TokenTable(): ReactElement {
  const { rows, total } = useTokens()
  const most = Math.max(1, ...rows.map(([, tokens]) => tokens))
  return (
    <PageBody>
      <p className="muted">Every request pays for each tool that it offers. {METHOD}</p>
      <table className="table token-table">
        <thead>
          <tr>
            <th>Tool</th>
            <th className="number">Tokens</th>
            <th>Share</th>
          </tr>
        </thead>
        <tbody>
          {rows
            .toSorted(([, left], [, right]) => right - left)
            .map(([id, tokens]) => (
              <tr key={id}>
                <td>
                  <Button variant="link" className="mono" onClick={() => openPage({ kind: 'tool', id })}>
                    {id}
                  </Button>
                </td>
                <td className="number">{formatNumber(tokens)}</td>
                <td>
                  <div className="row small muted">
                    <span className="token-bar" style={{ width: `${(80 * tokens) / most}%` }} />
                    {percent(tokens / (total || 1))}
                  </div>
                </td>
              </tr>
            ))}
        </tbody>
        <tfoot>
          <tr>
            <th>In all</th>
            <th className="number">{formatNumber(total)}</th>
            <td />
          </tr>
        </tfoot>
      </table>
    </PageBody>
  )
}
