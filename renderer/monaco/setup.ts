import 'monaco-editor/features/register.all'
import 'monaco-editor/languages/definitions/javascript/register'
import 'monaco-editor/languages/definitions/python/register'
import 'monaco-editor/languages/definitions/typescript/register'
import 'monaco-editor/languages/definitions/yaml/register'
import * as monaco from 'monaco-editor/editor'
import EditorWorker from 'monaco-editor/editor/editor.worker?worker'
import JsonWorker from 'monaco-editor/languages/features/json/json.worker?worker'
import { jsonDefaults } from 'monaco-editor/languages/features/json/register'
import TypeScriptWorker from 'monaco-editor/languages/features/typescript/ts.worker?worker'
import { useApp } from '../state/app'

export { monaco }
export type Editor = monaco.editor.IStandaloneCodeEditor

const WORKERS: Record<string, new () => Worker> = {
  json: JsonWorker,
  typescript: TypeScriptWorker,
  javascript: TypeScriptWorker,
}
self.MonacoEnvironment = { getWorker: (_: string, label: string) => new (WORKERS[label] ?? EditorWorker)() }

jsonDefaults.setDiagnosticsOptions({
  validate: true,
  enableSchemaRequest: false,
  schemaRequest: 'ignore',
  // The language service carries this meta-schema with it.
  schemas: [{ uri: 'http://json-schema.org/draft-07/schema#', fileMatch: ['*.schema.json'] }],
})

/** Monaco takes no CSS variables, so its theme is made from their values. */
function applyTheme(): void {
  const style = getComputedStyle(document.documentElement)
  const token = (name: string): string => style.getPropertyValue(`--${name}`).replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3')
  const rule = (name: string, colour: string): monaco.editor.ITokenThemeRule => ({
    token: name,
    foreground: token(colour),
  })
  monaco.editor.defineTheme('callsheet', {
    base: useApp.getState().isDark ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      rule('', 'text'),
      rule('comment', 'text-muted'),
      rule('delimiter', 'text-muted'),
      rule('keyword', 'accent'),
      rule('string', 'success'),
      rule('string.key', 'accent'),
      rule('number', 'warning'),
      rule('type', 'warning'),
      rule('type.yaml', 'accent'),
      rule('regexp', 'danger'),
    ],
    colors: {
      'editor.background': token('surface-field'),
      'editor.foreground': token('text'),
      'editor.placeholder.foreground': token('text-muted'),
      'editorLineNumber.foreground': token('text-muted'),
      'editorLineNumber.activeForeground': token('text'),
      'editorIndentGuide.background1': token('border'),
      'editorWidget.background': token('surface-raised'),
      'editorWidget.border': token('border-strong'),
      'diffEditor.insertedLineBackground': `${token('success')}0d`,
      'diffEditor.insertedTextBackground': `${token('success')}26`,
      'diffEditor.removedLineBackground': `${token('danger')}0d`,
      'diffEditor.removedTextBackground': `${token('danger')}26`,
      focusBorder: '#00000000',
    },
  })
  monaco.editor.setTheme('callsheet')
}

applyTheme()
useApp.subscribe((state, previous) => state.isDark === previous.isDark || applyTheme())
document.fonts.addEventListener('loadingdone', () => monaco.editor.remeasureFonts())

export const LINE_HEIGHT = 20
export const PADDING = 7

/** Prose wraps, and gets none of the help that code does. */
export function editorOptions(language: string): monaco.editor.IEditorOptions {
  const isProse = language === 'plaintext'
  return {
    automaticLayout: true,
    editContext: false,
    fixedOverflowWidgets: true,
    fontFamily: getComputedStyle(document.documentElement).getPropertyValue(isProse ? '--font' : '--mono'),
    fontSize: isProse ? 13 : 12,
    lineHeight: LINE_HEIGHT,
    padding: { top: PADDING, bottom: PADDING },
    minimap: { enabled: false },
    stickyScroll: { enabled: false },
    bracketPairColorization: { enabled: false },
    scrollBeyondLastLine: false,
    scrollbar: {
      alwaysConsumeMouseWheel: false,
      verticalScrollbarSize: 8,
      horizontalScrollbarSize: 8,
      useShadows: false,
    },
    overviewRulerLanes: 0,
    overviewRulerBorder: false,
    renderLineHighlight: 'none',
    // Full-width punctuation is ordinary Chinese, not a trap.
    unicodeHighlight: { ambiguousCharacters: false },
    links: false,
    wordWrap: 'on',
    folding: false,
    lineNumbersMinChars: 3,
    lineDecorationsWidth: 9,
    ...(isProse && {
      lineNumbers: 'off',
      wrappingStrategy: 'advanced',
      tabFocusMode: true,
      quickSuggestions: false,
      occurrencesHighlight: 'off',
      selectionHighlight: false,
      matchBrackets: 'never',
      guides: { indentation: false },
    }),
  }
}
