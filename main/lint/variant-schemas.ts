import type { Problem, Project } from '#shared/format/project'
import { own } from '#shared/json'
import { overlayTool } from '#shared/runs/arm'
import { schemaProblems } from '#shared/schema/problems'
import type { ParsedFiles } from '../project/assemble'
import { lineOf } from '../project/yaml-read'

/** Where a variant breaks a schema that is sound in the tool itself. */
export function brokenVariantSchemas({ tools, variants }: Project, files: ParsedFiles): Problem[] {
  return Object.entries(variants).flatMap(([name, variant]) =>
    Object.entries(variant.tools ?? {}).flatMap(([id, overlay]) => {
      const tool = own(tools, id)
      if (!tool || !(overlay.parameters ?? overlay.replaceParameters)) return []
      if (tool.parameters && schemaProblems(tool.parameters).length > 0) return []
      const key = overlay.parameters ? 'parameters' : 'replaceParameters'
      return schemaProblems(overlayTool(tool, overlay).parameters!).map(({ path, message }) => ({
        file: `variants/${name}.yaml`,
        line: lineOf(files.variants.get(name)!.text, ['tools', id, key, ...path]),
        message,
      }))
    }),
  )
}
