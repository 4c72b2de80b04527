import type { ExportOptions, ExportSummary } from '#shared/api/export'
import type { Project } from '#shared/format/project'
import type { AppliedVariant, OfferedTool } from '#shared/runs/applied-variant'

/** What is to be exported. */
export interface Selection {
  dir: string
  project: Project
  applied: AppliedVariant
  tools: OfferedTool[]
  options: ExportOptions
}

export interface ExportFile {
  /** From the export's folder, with forward slashes. */
  path: string
  text: string
  /** Generated TypeScript is formatted only once it is shown or saved, since that is most of the work. */
  needsFormatting?: boolean
}

export interface Bundle extends ExportSummary {
  /** The entry point comes first. */
  files: ExportFile[]
}
