import type { compareApi } from '#shared/api/compare'
import type { CompareReport } from '#shared/compare/report'
import { UserError } from '#shared/errors'
import { requestOf } from '#shared/format/case'
import { allCases } from '#shared/format/project'
import { applyVariant } from '#shared/runs/applied-variant'
import { clip } from '#shared/text'
import { preflight, variantNamed } from '../runs/preflight'
import type { Handlers } from './session'

const MOST_LISTED = 5
const LONGEST_REQUEST = 300

export const compareHandlers: Handlers<typeof compareApi> = {
  'compare.start': (request, session) =>
    session.runJob('Comparing', async (control) => {
      const { runComparison } = await import('../compare/compare')
      return (await runComparison(session.workspace, request, control)).record
    }),
  'compare.result'({ runId }, { workspace: { history } }) {
    const record = history.run(runId)
    if (record.kind !== 'compare') throw new UserError(`Run ${runId} is not a comparison.`)
    return { record, report: history.report<CompareReport>(runId), project: history.snapshot(runId).project }
  },
  'compare.requests': ({ runId }, { workspace: { history } }) =>
    Object.fromEntries(
      allCases(history.snapshot(runId).project).map((testCase) => [
        testCase.id,
        clip(requestOf(testCase), LONGEST_REQUEST),
      ]),
    ),
  'compare.checkVariant'({ variant }, { workspace: { project } }) {
    try {
      preflight(project, applyVariant(project, variant, variantNamed(project, variant)), allCases(project), [])
      return null
    } catch (error) {
      if (error instanceof UserError) return error.message
      throw error
    }
  },
  'compare.ofVariant': ({ variant }, { workspace: { history } }) =>
    history
      .runs()
      .filter(({ kind, options }) => kind === 'compare' && options.variants.includes(variant))
      .slice(0, MOST_LISTED)
      .flatMap((record) => {
        const report = history.report<CompareReport>(record.id)
        return report ? [{ record, report }] : []
      }),
}
