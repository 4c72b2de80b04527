import type { ExportOptions, ExportSummary } from '#shared/api/export'
import type { Project } from '#shared/format/project'
import type { AppliedVariant, OfferedTool } from '#shared/runs/applied-variant'

/** Where an export goes. */
export interface Destination {
  /** The folder's full path, from which linked tools are imported. */
  out: string
  /** The IDs of the tools whose handler the user has written. It takes the place of the body. */
  handled: ReadonlySet<string>
}

/** What is to be exported. */
export interface Selection extends Destination {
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
  /** Gives the final text. It runs only once the file is shown or saved, since formatting is most of the work. */
  finish?: (text: string) => Promise<string>
}

export interface Bundle extends ExportSummary {
  /** The entry point comes first. */
  files: ExportFile[]
}

/** One value of `--format`. */
export interface Target {
  /** The first file. Targets that share it replace each other in a folder. */
  entry: string
  build(selection: Selection): Bundle
  /** Only code has handlers. */
  handlers?: HandlerSyntax
}

/** How a language keeps the user's code beside a tool's generated module. `module` is that module's path. */
export interface HandlerSyntax {
  pathFor(module: string): string
  /** The words by which a handler imports its types from the module. */
  importOf(module: string): string
  /** The user's code as a handler, from a module of version 0.1, which held both. Undefined where it has none. */
  extract(text: string, module: string): string | undefined
}
