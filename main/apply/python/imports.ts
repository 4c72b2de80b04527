import { addItem, insert, lineAfter, lineEndOf, type Splice } from '../text/splices'
import type { Module } from './syntax-tree'

const IMPORTS = { Annotated: 'typing', Any: 'typing', Field: 'pydantic' }

/** What a module needs in order to use this name: nothing, a longer import, or a new one. */
export function importOf({ file, root, parents }: Module, name: keyof typeof IMPORTS): Splice[] {
  const [body, from, eol] = [root.body!, IMPORTS[name], lineEndOf(file)]
  const isImport = ({ type }: (typeof body)[number]): boolean => type.startsWith('Import')
  const firstUse = body.findIndex(({ body: inside, type }) => inside && type.endsWith('Def'))
  const imports = body.slice(0, firstUse < 0 ? undefined : firstUse).filter(isImport)
  if (imports.some(({ names }) => names!.some((alias) => (alias.asname ?? alias.name) === name))) return []
  // The name comes from somewhere else, such as `import *`, and must not be hidden.
  if ([...parents.keys()].some((node) => node.id === name || (node.body && node.name === name))) return []
  // Python 3.9 does not say where the names of an import stand.
  const names = imports.find(
    ({ module, names: list }) => module === from && list![0]!.start && list![0]!.name !== '*',
  )?.names
  const line = `from ${from} import ${name}`
  const order = Object.keys(IMPORTS).indexOf(name)
  const last = imports.at(-1) ?? (body[0]!.value?.text !== undefined && body[0]!.type === 'Expr' ? body[0] : undefined)
  const top = (body[0]!.decorator_list?.[0]?.start ?? body[0]!.start + 1) - 1
  const splice = names
    ? addItem(
        file,
        names,
        names.findLastIndex((alias) => alias.name! < name),
        0,
        name,
      )
    : last
      ? insert(file, last.end + lineAfter(file, last.end).length, eol + line, order)
      : insert(file, top, line + eol, order)
  return [{ ...splice, isImport: true }]
}
