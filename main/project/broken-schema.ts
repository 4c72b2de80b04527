import { UserError, type Mistake, type Problem } from '#shared/errors'
import type { Project } from '#shared/format/project'
import type { Tool } from '#shared/format/tool'
import { BASE_VARIANT, type Overlay } from '#shared/format/variant'
import { formatPath, own } from '#shared/json'
import { overlayTool, type OfferedTool } from '#shared/runs/applied-variant'
import { schemaProblems } from '#shared/schema/problems'
import type { ParsedFiles } from './assemble'
import { lineOf } from './yaml-read'

interface SchemaMistake extends Mistake {
  tool: string
  variant: string
}

/** A tool with such a schema still opens, so that it can be mended. It is refused where it would be sent. */
export class BrokenSchema extends UserError {
  readonly #mistake: SchemaMistake

  constructor(mistake: SchemaMistake) {
    const { tool, variant, path, message } = mistake
    const inVariant = variant === BASE_VARIANT ? '' : ` in the variant \`${variant}\``
    super(`The schema of \`${tool}\`${inVariant} is broken at \`${formatPath(path)}\`. ${message}`)
    this.#mistake = { ...mistake, message: this.message }
  }

  /** In the variant's file where the tool's own schema is sound or replaced, and otherwise in the tool's. */
  placeIn(files: ParsedFiles): Problem {
    const { tool, variant, path, message } = this.#mistake
    const { text, value } = files.tools.get(tool)!
    const overlay = own(files.variants.get(variant)?.value?.tools, tool)
    return overlay && (overlay.replaceParameters || isSound(value!))
      ? placeInVariant(files, overlay, this.#mistake)
      : { file: `tools/${tool}.yaml`, line: lineOf(text, ['parameters', ...path]), message }
  }
}

export function refuseBrokenSchema({ id, definition }: OfferedTool, variant: string): void {
  const [mistake] = schemaProblems(definition.parameters)
  if (mistake) throw new BrokenSchema({ ...mistake, tool: id, variant })
}

/** Where a variant breaks a schema that is sound in the tool itself. */
export function brokenVariantSchemas({ tools, variants }: Project, files: ParsedFiles): Problem[] {
  return Object.entries(variants).flatMap(([variant, { tools: overlays = {} }]) =>
    Object.entries(overlays).flatMap(([id, overlay]) => {
      const tool = own(tools, id)
      if (!tool || !(overlay.parameters ?? overlay.replaceParameters) || !isSound(tool)) return []
      return schemaProblems(overlayTool(tool, overlay).parameters!).map((mistake) =>
        placeInVariant(files, overlay, { ...mistake, tool: id, variant }),
      )
    }),
  )
}

function isSound({ parameters }: Tool): boolean {
  return !parameters || schemaProblems(parameters).length === 0
}

function placeInVariant(
  files: ParsedFiles,
  overlay: Overlay,
  { tool, variant, path, message }: SchemaMistake,
): Problem {
  const key = overlay.replaceParameters ? 'replaceParameters' : 'parameters'
  const line = lineOf(files.variants.get(variant)!.text, ['tools', tool, key, ...path])
  return { file: `variants/${variant}.yaml`, line, message }
}
