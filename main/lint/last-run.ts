import type { Project } from '#shared/format/project'
import { bodyKindOf } from '#shared/format/tool'
import { BASE_VARIANT } from '#shared/format/variant'
import { own } from '#shared/json'
import { checkOutcome } from '#shared/lint/checks/results'
import { findingsOf, type Finding } from '#shared/lint/finding'
import { callsOf } from '#shared/runs/transcript'
import type { History } from '../history/history'

/** What tools told the model in the last plain run, with one finding for each tool and rule. */
export class LastRunLinter {
  #history: History
  #known: { key: string; findings: Finding[] } | undefined

  constructor(history: History) {
    this.#history = history
  }

  /** In small steps, so that a caller can pause between them. */
  *lint({ tools }: Project): Generator<Finding[]> {
    const run = this.#history.runs().find(({ kind, status }) => kind === 'run' && status !== 'running')
    if (!run) return
    const key = `${run.id}/${run.summary.trials}`
    if (this.#known?.key !== key) this.#known = { key, findings: yield* this.#read(run.id) }
    yield this.#known.findings.flatMap((finding) => {
      const tool = own(tools, finding.tool!)
      const body = tool && bodyKindOf(tool)
      // Fixtures are linted as they are written now.
      return body && body !== 'fixtures' ? [{ ...finding, path: [body] }] : []
    })
  }

  *#read(runId: number): Generator<[], Finding[]> {
    const findings = new Map<string, Finding>()
    for (const trial of this.#history.trials(runId)) {
      yield []
      if (trial.variant !== BASE_VARIANT) continue
      for (const call of callsOf(trial.transcript)) {
        if (!call.tool || call.durationMs === undefined) continue
        const remarks = checkOutcome(call, [], `In run ${runId}, on the case \`${trial.case}\`, the tool`)
        for (const finding of findingsOf(remarks, { tool: call.tool }))
          findings.set(`${finding.rule}/${call.tool}`, finding)
      }
    }
    return [...findings.values()]
  }
}
