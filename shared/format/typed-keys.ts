// Keys that were typed straight into the project's files, in place of a `{{env.NAME}}`.
import { isNumeric, isObject, jsonEqual, mapValues, mergePatch, own, parseJson, valueAt } from '../json'
import { toJson } from '../json-text'
import { memoize } from '../maps'
import type { Project } from './project'
import type { ModelSettings } from './settings'

export const HIDDEN = '[hidden]'

const KEY_WORD =
  /(^|_)(auth|authorization|authentication|cookie|credentials?|pass|passwd|passphrase|pwd|pat|sig|signature|session(id)?|appid|appcode|\w*(key|token|secret|password))(_|$)/
const NO_KEY_WORD =
  /(sort|partition|primary|cache|idempotency|project|issue)_?key|(page|next)_?token|_(id|url|file|path|type)$/
/** What a key looks like under any name: a known prefix, or a long run of letters and digits. */
const KEY_SHAPE =
  /(?<![\w-])(?:(?:sk|pk|rk|gsk|hf|gh[pousr]|glpat|xox[a-z])[-_][\w-]{8,}|(?=[\w.-]{0,80}?(?=[a-z]{0,40}\d)(?=\d{0,40}[a-z])[a-z\d]{20})[\w.-]+)/gi
const AFTER_SCHEME = /(?<=\b(?:Bearer|Basic) )[^\s{}"']{8,}/g
const URL_PASSWORD = /(?<=:\/\/[^\s/:@]*:)[^\s/@{}]+(?=@)|(?<=:\/\/)[^\s/:@{}]{16,}(?=@)/g
/** `?key=…` in a URL, and `--token=…` or `X-Key: …` in an argument. */
const ASSIGNMENT = /(?<![\w/:-])([\w-]+)(=|: )([^\s&#;{}]+)(?![^\s&#;])/g

function isForKeys(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/\W+/g, '_')
  return KEY_WORD.test(words) && !NO_KEY_WORD.test(words)
}

/** Is told each key that is found, and whether more than its looks say that it is one. */
type OnKey = (key: string, isCertain: boolean) => void

function hideIn(name: string, text: string, onKey: OnKey): string {
  const hide = (key: string, isCertain = true): string => (onKey(key, isCertain), HIDDEN)
  if (isForKeys(name) && text !== '' && !text.includes('{{'))
    return text.replace(/(?<=^(?:Bearer|Basic|Token|Bot) |^(?!(?:Bearer|Basic|Token|Bot) )).+/is, (key) => hide(key))
  return text
    .split(/(\{\{.*?\}\})/)
    .map((part, index, parts) =>
      index % 2
        ? part
        : part
            .replace(URL_PASSWORD, (key) => hide(key))
            .replace(AFTER_SCHEME, (key) => hide(key))
            .replace(ASSIGNMENT, (whole, field: string, sign: string, key: string) =>
              isForKeys(field) && !(parts[index + 1] && part.endsWith(key)) && !/^(Bearer|Basic)$/.test(key)
                ? field + sign + hide(key)
                : whole,
            )
            .replace(KEY_SHAPE, (key) => hide(key, false)),
    )
    .join('')
}

function hideAll(name: string, value: unknown, onKey: OnKey): unknown {
  if (typeof value === 'string') return hideIn(name, value, onKey)
  if (isNumeric(value) && value >= 1e7 && isForKeys(name)) return hideIn(name, String(value), onKey)
  const flagIn = (item: unknown): string => (typeof item === 'string' && /^--[\w-]+$/.test(item) ? item : '')
  // In a command line, a flag names the argument after it.
  if (Array.isArray(value)) return value.map((item, index) => hideAll(flagIn(value[index - 1]), item, onKey))
  return isObject(value) ? mapValues(value, (item, key) => hideAll(key, item, onKey)) : value
}

const PLACES = ['baseUrl', 'url', 'headers', 'query', 'body', 'extraBody', 'env', 'args', 'reset']

/** The settings, a model, an MCP server or an HTTP body, with `[hidden]` for each key. Doing it twice changes nothing more. */
export function hideKeysOf<T extends object>(settings: T, onKey: OnKey = () => {}): T {
  const entries = Object.entries(settings)
  return Object.fromEntries(
    entries.map(([key, value]) => [key, PLACES.includes(key) ? hideAll('', value, onKey) : value]),
  ) as T
}

/** A request's body without the keys that `extraBody` put into it. */
export function hideKeysInRequest(request: string, { extraBody }: Pick<ModelSettings, 'extraBody'>): string {
  const hidden = hideKeysOf({ extraBody }).extraBody
  return jsonEqual(hidden, extraBody) ? request : toJson(mergePatch(parseJson(request), hidden!))
}

/** The project as the history, shards and reports may hold it. */
export function hideKeys(project: Project, onKey?: OnKey): Project {
  const { settings, tools } = project
  const { models, mcpServers } = settings
  return {
    ...project,
    settings: {
      ...hideKeysOf(settings, onKey),
      ...(models && { models: mapValues(models, (model) => hideKeysOf(model, onKey)) }),
      ...(mcpServers && { mcpServers: mapValues(mcpServers, (server) => hideKeysOf(server, onKey)) }),
    },
    tools: mapValues(tools, (tool) => (tool.http ? { ...tool, http: hideKeysOf(tool.http, onKey) } : tool)),
  }
}

/** The typed keys to mask where a server echoes them. A value that could be ordinary data is not among them. */
export const typedKeysOf = memoize((project: Project): string[] => {
  const keys: string[] = []
  hideKeys(project, (key, isCertain) => {
    if (isCertain && (key.length >= 20 || (key.length >= 8 && /\d/.test(key) && /[a-z]/i.test(key)))) keys.push(key)
  })
  return [...new Set(keys)]
})

function restore(stored: unknown, present: unknown): unknown {
  if (typeof stored === 'string') return stored.includes(HIDDEN) ? (present ?? stored) : stored
  const restoreChild = (item: unknown, key: string | number): unknown => restore(item, valueAt(present, [key]))
  return Array.isArray(stored) ? stored.map(restoreChild) : isObject(stored) ? mapValues(stored, restoreChild) : stored
}

/** Stored settings with the keys that the present ones have in the same places, where both name the same host. */
function restoreKeysOf<T extends { url?: string; baseUrl?: string }>(stored: T, present?: T): T {
  const hostOf = ({ url, baseUrl }: T): string | undefined =>
    (url ?? baseUrl)
      ?.replace(/\/\/[^/]*@/, '//')
      .split(/[/?]/, 3)
      .join()
  return present && hostOf(stored) === hostOf(present) ? (restore(stored, present) as T) : stored
}

/** Undoes `hideKeys`, as far as the present project still has the keys. */
export function restoreKeys(past: Project, { settings, tools }: Project): Project {
  const { models, mcpServers, reset } = past.settings
  return {
    ...past,
    settings: {
      ...past.settings,
      ...(reset && { reset: restore(reset, settings.reset) as typeof reset }),
      ...(models && { models: mapValues(models, (model, id) => restoreKeysOf(model, own(settings.models, id))) }),
      ...(mcpServers && {
        mcpServers: mapValues(mcpServers, (server, id) => restoreKeysOf(server, own(settings.mcpServers, id))),
      }),
    },
    tools: mapValues(past.tools, (tool, id) =>
      tool.http ? { ...tool, http: restoreKeysOf(tool.http, own(tools, id)?.http) } : tool,
    ),
  }
}
