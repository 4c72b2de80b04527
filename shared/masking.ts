// What counts as a secret, and how one is taken out of a text.
import { toJson } from './json-text'
import { escapeRegExp } from './text'

/** A variable's value, or a part of it, that may be secret. */
export interface Secret {
  /** The variable, whose name takes its place. */
  name: string
  text: string
  /** Its name or its place says that it is a secret. Otherwise it is only not plainly harmless. */
  isDeclared: boolean
  /** `words` turn up in ordinary text by chance, and a `token` never does. */
  look: 'words' | 'mixed' | 'token'
}

const PASSWORD_NAME = /(PASSWORD|PASSWD|PASSPHRASE|SECRET|CREDENTIAL)|_(PASS|PWD|PW|PIN|SALT)\d*$|^(PG|DB)?PASS$/
const KEY_NAME = /(KEY|TOKEN)S?(_|\d*$)|(^|_)AUTH(ORIZATION)?$/
const PUBLIC_NAME =
  /(^|_)(ID|NAME|USER|USERNAME|HOST|PORT|REGION|ZONE|MODEL|VERSION|SHA|COMMIT|FILE|PATH|DIR|BUCKET|TABLE|INDEX|PREFIX|HEADER|FIELD|TYPE|LENGTH|TTL|LIMIT)$/
/** With one of these, a name such as `AUTH_HEADER` or `SESSION_ID` may hold a token after all. */
const ACCESS_NAME = /AUTH|SECRET|SESSION|TOKEN|APP_ID/
/** Keys of data, which unlock nothing. */
const DATA_KEY_NAME =
  /(^|_)(SORT|ORDER|GROUP|PARTITION|PRIMARY|FOREIGN|RANGE|CACHE|INDEX|ID|LOOKUP|ROUTING|PROJECT|STORAGE|OBJECT|S3|PAGE)_?(KEY|TOKEN)$/
/** Defaults that everyone knows. */
const PLACEHOLDER =
  /^(postgres(ql)?|mysql|mariadb|mongo(db)?|redis|rabbitmq|minioadmin|elastic|neo4j|ollama|lm-studio|root|admin|guest|user|pass(word)?|secret|example|default|test(ing)?|dev(elopment)?|local(host)?|dummy|empty|changeme|not[-_ ]?needed|none|null|true|false)$/i
const WORDS = /^(?:(?:\p{L}{1,15}|[a-z]{0,2}\d{1,4}[a-z]?)(?:[\s_.,:@/\\-]+|$))+$/iu
const PLAIN_VALUE = /^([a-z][\w+.-]*:\/\/|[.~]{0,2}[/\\]|[a-z]:[/\\]|\d{4}-\d\d-\d\d|-?[\d.]{1,15}$)/i
const URL_PASSWORD = /(?<=:\/\/[^\s:/@]*:)(?!\d+[/?])\S+(?=@)/g
const SECRET_FIELD =
  /(?:password|pwd|pass|secret|key|token|sig|signature)["']?\s*[=:]\s*(?:"([^"]+)"|'([^']+)'|([^\s&;,]+))/gi

/** A long run of letters and digits that no person made up. */
function isToken(text: string): boolean {
  return (
    (text.match(/[A-Za-z\d]{12,}/g) ?? []).some(
      (run) => /\d\D+\d|\D\d{8}/.test(run) || (run.match(/[a-z][A-Z]/g) ?? []).length > 4,
    ) ||
    (text.length >= 16 && /^(sk|pk|rk|gh[pousr]|xox[a-z]|glpat|hf)[-_]|^[\da-f]{8}(-[\da-f]{4}){3}-/.test(text))
  )
}

function lookOf(text: string): Secret['look'] {
  if (isToken(text)) return 'token'
  // The length comes first, and bounds the pattern's work.
  return text.length < 20 && WORDS.test(text) && !/secret|passw|token|key/i.test(text) ? 'words' : 'mixed'
}

/** The password in a URL, a connection string or a JSON text. */
function passwordsIn(value: string): string[] {
  const inUrl = value.match(URL_PASSWORD) ?? []
  const decoded = inUrl.map((text) => text.replace(/%[0-7][\da-f]/gi, decodeURIComponent))
  return [
    ...inUrl,
    ...decoded,
    ...Array.from(value.matchAll(SECRET_FIELD), (match) => match[1] ?? match[2] ?? match[3]!),
  ]
}

/** Those in a URL, such as a webhook's, after `Bearer`, or in the lines of a private key. */
function tokensIn(value: string): string[] {
  const pieces = value.includes('://')
    ? value.replace(/(?<=:\/\/|@)[\w.-]+(?=(:\d+)?([/?]|$))/, '').split(/[/?&=:@]/)
    : value.split(/\s+|\\n/)
  return pieces.filter((piece) => piece !== value && isToken(piece))
}

/** Nothing where the value is plainly no secret, such as `SORT_KEY=created_at` or `POSTGRES_PASSWORD=postgres`. */
export function secretsIn(name: string, value: string): Secret[] {
  const secret = (text: string, isDeclared: boolean): Secret[] =>
    text.length < (isDeclared ? 4 : 8) || PLACEHOLDER.test(text) ? [] : [{ name, text, isDeclared, look: lookOf(text) }]
  const upper = name.replace(/([a-z])([A-Z])/g, '$1_$2').toUpperCase()
  const isPublic = PUBLIC_NAME.test(upper) && !(ACCESS_NAME.test(upper) && isToken(value))
  if (isPublic && value.search(URL_PASSWORD) < 0) return []
  const [passwords, tokens] = [passwordsIn(value), tokensIn(value)]
  if (passwords.length + tokens.length > 0) {
    const isDeclared = passwords.length > 0 || PASSWORD_NAME.test(upper) || KEY_NAME.test(upper)
    return [value, ...passwords, ...tokens].flatMap((text) => secret(text, isDeclared))
  }
  if (/^https?:\/\//.test(value)) return []
  if (PASSWORD_NAME.test(upper)) return secret(value, true)
  if (DATA_KEY_NAME.test(upper)) return isToken(value) ? secret(value, true) : []
  if (KEY_NAME.test(upper)) return /^\d{0,7}$/.test(value) ? [] : secret(value, true)
  return PLAIN_VALUE.test(value) || /\s/.test(value) || lookOf(value) === 'words' ? [] : secret(value, false)
}

/** Makes the function that puts `[NAME]` for each secret: as written, percent-encoded or escaped for JSON. */
export function masker(secrets: Secret[]): (text: string) => string {
  const bySpelling = new Map<string, Secret>()
  for (const secret of secrets) {
    const inJson = toJson(secret.text).slice(1, -1)
    for (const spelling of [secret.text, encodeURIComponent(secret.text), inJson, inJson.replaceAll('/', '\\/')])
      if (!bySpelling.has(spelling)) bySpelling.set(spelling, secret)
  }
  if (bySpelling.size === 0) return (text) => text
  // The longest come first, since one may hold another. A short one inside a longer word is a coincidence.
  const patterns = [...bySpelling]
    .sort(([left], [right]) => right.length - left.length)
    .map(([spelling]) =>
      spelling.length < 8 ? `(?<![A-Za-z\\d])${escapeRegExp(spelling)}(?![A-Za-z\\d])` : escapeRegExp(spelling),
    )
  const pattern = new RegExp(patterns.join('|'), 'g')
  return (text) => text.replace(pattern, (spelling) => `[${bySpelling.get(spelling)!.name}]`)
}

/** For errors and logs, which may quote a URL that no variable holds. */
export function maskUrlPasswords(text: string): string {
  return text.replace(URL_PASSWORD, (password) => (/^\[\w+\]$/.test(password) ? password : '[password]'))
}
