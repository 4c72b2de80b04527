/** What one generated module imports. Each name is recorded where it is used, so none is left over. */
export class Imports {
  #names = new Map<string, Set<string>>()

  /** Returns the name, for use in place. */
  add(module: string, name: string): string {
    this.#names.set(module, (this.#names.get(module) ?? new Set<string>()).add(name))
    return name.replace(/^type |^.* as /, '')
  }

  /** Modules with their names, sorted, and packages before the export's own modules. */
  get sorted(): [module: string, names: string[]][] {
    const key = (module: string): string => (module.startsWith('.') ? `1${module}` : `0${module}`)
    const nameKey = (name: string): string => (name.startsWith('type ') ? `1${name}` : `0${name}`)
    const by =
      (keyOf: (text: string) => string) =>
      (left: string, right: string): number =>
        keyOf(left) < keyOf(right) ? -1 : 1
    return [...this.#names.keys()]
      .sort(by(key))
      .map((module) => [module, [...this.#names.get(module)!].sort(by(nameKey))])
  }
}
