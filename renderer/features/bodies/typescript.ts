import {
  ModuleKind,
  ModuleResolutionKind,
  ScriptTarget,
  typescriptDefaults,
} from 'monaco-editor/languages/features/typescript/register'

// The window cannot see node_modules or Node's types, so a module or global that it does not find is no mistake.
const NOT_FOUND = [2307, 2792, 2580, 2591]

typescriptDefaults.setCompilerOptions({
  strict: true,
  target: ScriptTarget.ESNext,
  module: ModuleKind.ESNext,
  moduleResolution: ModuleResolutionKind.NodeJs,
  allowNonTsExtensions: true,
})
typescriptDefaults.setDiagnosticsOptions({ diagnosticCodesToIgnore: NOT_FOUND })

export function declareArguments(type: string): void {
  typescriptDefaults.setExtraLibs([{ filePath: 'file:///arguments.d.ts', content: `type Args = ${type}` }])
}
