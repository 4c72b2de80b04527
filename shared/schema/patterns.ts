import { messageOf } from '../errors'

const TOKEN =
  /\(\?#[^)]*\)|\(\?P=\w+\)|\(\?P?<\w+>|\(\?<?[=!:>]|\(\?[aimsux]*(?:-[imsx]+)?[:)]|\[\^?\]?(?:\\.|[^\]\\])*\]|\{(?:\d+|\d*,\d*)\}|\\(?:[pPu]\{[^}]*\}|k<\w+>|U\w{8}|u\w{4}|x\w\w|0[0-7]{0,2}|.)|./gsu
const ESCAPE = /\\(?:[pPu]\{[^}]*\}|U\w{8}|u\w{4}|x\w\w|0[0-7]{0,2}|.)/su
const CLASS_MEMBER = new RegExp(`(${ESCAPE.source}|.)(?:-(${ESCAPE.source}|.))?`, 'gsu')
const REPEAT = /^(?:[*+?]|\{(?:\d+|\d*,\d*)\})$/

/** Users' patterns run in Unicode mode, on text with its accents composed. */
export function compilePattern(pattern: string, flags = ''): RegExp {
  const unicodeFlags = /[uv]/.test(flags) ? flags : `u${flags}`
  try {
    return new RegExp(pattern.normalize(), unicodeFlags)
  } catch (error) {
    try {
      return new RegExp(fromPython(pattern.normalize()), unicodeFlags)
    } catch {
      // This one quotes the pattern as it was written.
      throw error
    }
  }
}

export function patternProblem(pattern: string, flags = ''): string | undefined {
  try {
    compilePattern(pattern, flags)
    return undefined
  } catch (error) {
    return messageOf(error)
  }
}

/**
 * Many schemas are written for Python's `re`, which takes much that Unicode mode refuses. Inline flags are written
 * out, since a schema's pattern can have no others. Atomic groups and possessive repeats become ordinary ones.
 */
function fromPython(pattern: string): string {
  /** The flags of each open group, the innermost first. */
  const scopes = ['']
  let [source, previous, isInComment] = ['', '', false]
  for (const [token] of pattern.matchAll(TOKEN)) {
    const flags = scopes[0]!
    if (flags.includes('x')) isInComment = token === '#' || (isInComment && token !== '\n')
    if (isInComment || token.startsWith('(?#') || (flags.includes('x') && /^\s$/.test(token))) continue
    const [, on, off = '', end] = /^\(\?([a-z]*)(-[a-z]+)?([:)])$/.exec(token) ?? []
    const changed = [...flags, ...(on ?? '')].filter((flag) => !off.includes(flag)).join('')
    if (end === ')') scopes[0] = changed
    else if (token === ')' && scopes.length > 1) scopes.shift()
    else if (token.startsWith('(') && !token.endsWith(')')) scopes.unshift(changed)
    if (end !== ')' && !(token === '+' && REPEAT.test(previous))) source += end ? '(?:' : translate(token, flags)
    previous = token
  }
  return source
}

function translate(token: string, flags: string): string {
  if (token === '(?>') return '(?:'
  if (token.startsWith('(?P=')) return `\\k<${token.slice(4, -1)}>`
  if (token.startsWith('(')) return token.replace('?P', '?')
  if (token === '\\A') return '(?<![^])'
  if (token === '\\Z' || token === '\\z') return '(?![^])'
  if (token.startsWith('\\')) return translateEscape(token)
  if (token.startsWith('[') && token !== '[') return translateClass(token, flags.includes('i'))
  if (token.startsWith('{,')) return `{0${token.slice(1)}`
  if (token === '{' || token === '}' || token === ']') return `\\${token}`
  if (token === '.' && flags.includes('s')) return '[^]'
  if (token === '^' && flags.includes('m')) return '(?<![^\\n])'
  if (token === '$' && flags.includes('m')) return '(?![^\\n])'
  return flags.includes('i') && otherCase(token) ? `[${token}${otherCase(token)}]` : token
}

function translateEscape(escape: string): string {
  const byCode = (code: number): string => `\\u{${code.toString(16)}}`
  if (escape.startsWith('\\U')) return `\\u{${escape.slice(2)}}`
  if (escape.startsWith('\\0')) return byCode(parseInt(escape.slice(1), 8))
  if (escape === '\\a') return byCode(7)
  return /^\\[A-Za-z\d]/.test(escape) ? escape : byCode(escape.codePointAt(1)!)
}

function translateClass(token: string, ignoresCase: boolean): string {
  const opening = token.startsWith('[^') ? '[^' : '['
  const write = (member: string): string =>
    member.startsWith('\\') ? translateEscape(member) : member.replace(/[\]^-]/, '\\$&')
  const members = Array.from(token.slice(opening.length, -1).matchAll(CLASS_MEMBER), ([, from = '', to]) => {
    if (to === undefined) return write(from) + (ignoresCase ? otherCase(from) : '')
    const isRange = ![from, to].some((end) => /^\\[dswp]/i.test(end))
    const [otherFrom, otherTo] = [otherCase(from), otherCase(to)]
    const twin = ignoresCase && otherFrom && otherFrom <= otherTo ? `${otherFrom}-${otherTo}` : ''
    return `${write(from)}${isRange ? '-' : '\\-'}${write(to)}${twin}`
  })
  return `${opening}${members.join('')}]`
}

/** Empty for anything but one letter that has one. */
function otherCase(letter: string): string {
  const other = letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase()
  return letter.length === 1 && other.length === 1 && other !== letter ? other : ''
}
