import type { Case } from '#shared/format/case'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import { suiteFile } from '#shared/format/suite-files'
import type { Json } from '#shared/json'
import type { Finding } from '#shared/lint/finding'
import type { ParsedFiles } from '../project/assemble'
import { lineCount, type SuitePiece } from '../project/parse'
import { lineOf } from '../project/yaml-read'

export interface Location {
  file: string
  line: number
}

/** Makes the function that finds a finding's file and line. */
export function locator({ settings, tools, suites }: ParsedFiles): (finding: Finding) => Location {
  const cases = new Map<string, { file: string; linesAbove: number; piece: SuitePiece; testCase: Case }>()
  for (const [suite, pieces] of suites) {
    let linesAbove = 0
    for (const piece of pieces) {
      for (const testCase of piece.cases)
        if (!cases.has(testCase.id)) cases.set(testCase.id, { file: suiteFile(suite), linesAbove, piece, testCase })
      linesAbove += lineCount(piece)
    }
  }
  return ({ tool, case: caseId, path }) => {
    if (caseId !== undefined) {
      const { file, linesAbove, piece, testCase } = cases.get(caseId)!
      return { file, line: linesAbove + lineOf(piece.text, [piece.items!.indexOf(testCase as Json), ...path]) }
    }
    if (tool === undefined) return { file: SETTINGS_FILE, line: lineOf(settings.text, path) }
    return { file: `tools/${tool}.yaml`, line: lineOf(tools.get(tool)!.text, path) }
  }
}
