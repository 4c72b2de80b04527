import { UserError } from '#shared/errors'
import type { Problem } from '#shared/format/project'
import { BASE_VARIANT } from '#shared/format/variant'
import { formatPath, own, type Path } from '#shared/json'
import type { OfferedTool } from '#shared/runs/arm'
import { schemaProblems } from '#shared/schema/problems'
import type { ParsedFiles } from './assemble'
import { lineOf } from './yaml-read'

interface Flaw {
  tool: string
  variant: string
  path: Path
  message: string
}

/** A tool with such a schema still opens, so that it can be mended. It is refused where it would be sent. */
export class BrokenSchema extends UserError {
  readonly #flaw: Flaw

  constructor(flaw: Flaw) {
    const inVariant = flaw.variant === BASE_VARIANT ? '' : ` in the variant \`${flaw.variant}\``
    super(`The schema of \`${flaw.tool}\`${inVariant} is broken at \`${formatPath(flaw.path)}\`. ${flaw.message}`)
    this.#flaw = flaw
  }

  /** In the variant's file where the tool's own schema is sound, and otherwise in the tool's. */
  placeIn({ tools, variants }: ParsedFiles): Problem {
    const { tool, variant, path } = this.#flaw
    const { text, value } = tools.get(tool)!
    const overlaid = variants.get(variant)
    const [ownProblem] = schemaProblems(value!.parameters ?? { type: 'object' })
    const key = own(overlaid?.value?.tools, tool)?.replaceParameters ? 'replaceParameters' : 'parameters'
    const place =
      overlaid && (key === 'replaceParameters' || !ownProblem)
        ? { file: `variants/${variant}.yaml`, line: lineOf(overlaid.text, ['tools', tool, key, ...path]) }
        : { file: `tools/${tool}.yaml`, line: lineOf(text, ['parameters', ...path]) }
    return { ...place, message: this.message }
  }
}

export function refuseBrokenSchema({ id, definition }: OfferedTool, variant: string): void {
  const [problem] = schemaProblems(definition.parameters)
  if (problem) throw new BrokenSchema({ tool: id, variant, path: problem.path, message: problem.message })
}
