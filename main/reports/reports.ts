import type { CompareReport } from '#shared/compare/report'
import type { ReportFormat } from '#shared/history/report-formats'
import type { StoredRun } from '../history/stored-run'
import { csvReport } from './csv'
import { junitReport } from './junit'
import { markdownReport } from './markdown'

export async function reportOf(run: StoredRun, format: ReportFormat): Promise<string> {
  if (format === 'csv') return csvReport(run)
  const { id, kind } = run.record
  const comparison = kind === 'compare' ? run.history.report<CompareReport>(id) : null
  return (format === 'junit' ? junitReport : markdownReport)(run, comparison)
}
