import { monaco } from '../../monaco/setup'

/** TypeScript's colours without its checker, which cannot see Zod or LangChain and would mark sound code. */
export const SNIPPET_LANGUAGE = 'typescript-snippet'

const grammar = import('monaco-editor/languages/definitions/typescript/typescript')

monaco.languages.register({ id: SNIPPET_LANGUAGE })
monaco.languages.setMonarchTokensProvider(
  SNIPPET_LANGUAGE,
  grammar.then(({ language }) => language),
)
void grammar.then(({ conf }) => monaco.languages.setLanguageConfiguration(SNIPPET_LANGUAGE, conf))
