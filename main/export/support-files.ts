import type { ExportFile } from './types'

// The helpers that exported code calls are real source files, so they are type-checked and tested like any other.
const SOURCES = import.meta.glob<string>('./support/*/*.{ts,py}', { query: '?raw', import: 'default', eager: true })

const LANGUAGES = {
  typescript: { extension: 'ts', used: /^\.\/(\w+)\.js$/, imports: /^(?:import|export) [^'"]*?from ['"](.+)['"]/gm },
  python: { extension: 'py', used: /^\.(\w+)$/, imports: /^from (\S+) import/gm },
}

/** The helpers with these names, and those that they import in turn. */
export function supportFiles(language: keyof typeof LANGUAGES, names: Iterable<string>): ExportFile[] {
  const { extension, used, imports } = LANGUAGES[language]
  const sourceOf = (name: string): string => SOURCES[`./support/${language}/${name}.${extension}`]!
  const needed = new Set(names)
  for (const name of needed) {
    for (const [, specifier] of sourceOf(name).matchAll(imports)) {
      const [, other] = used.exec(specifier!) ?? []
      if (other) needed.add(other)
    }
  }
  return [...needed].sort().map((name) => ({
    path: `support/${name}.${extension}`,
    text: sourceOf(name),
    needsFormatting: language === 'typescript',
  }))
}
