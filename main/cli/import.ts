import { resolve } from 'node:path'
import { createInterface } from 'node:readline/promises'
import { buffer as readStream } from 'node:stream/consumers'
import { hasCode, UserError } from '#shared/errors'
import { expectedTools } from '#shared/format/case'
import { applyEdits } from '#shared/format/edits'
import type { Project } from '#shared/format/project'
import { roleSchema, type Role } from '#shared/import/columns'
import { FORMAT_NAMES, type BadItem, type Found, type ImportFormat } from '#shared/import/found'
import {
  describeItems,
  isArriving,
  planImport,
  type ImportPlan,
  type PlannedItem,
  type Resolution,
} from '#shared/import/plan'
import { defaultSuite, parseServer, type LogFilter, type Source } from '#shared/import/source'
import { own } from '#shared/json'
import { clip, count, listNames, suggest } from '#shared/text'
import type { Engine } from '../engine/engine'
import { readText } from '../system/files'
import { limitHeapGrowth } from './heap'
import { EXIT, paint, plain, printJson, write } from './terminal'

export interface ImportFlags extends LogFilter {
  from: string[]
  link: boolean
  only?: string[]
  onClash?: Resolution
  suite?: string
  column?: string[]
  encoding?: string
  answers?: string
  baseUrl?: string
  python?: string
  env?: string[]
  dryRun?: boolean
  json?: boolean
}

const MOST_ITEMS_SHOWN = 40
const MOST_WARNINGS = 200
const ANSWERS: Record<string, Resolution> = { s: 'skip', r: 'replace', k: 'keep-both' }

export async function importCommand(engine: Engine, flags: ImportFlags): Promise<number> {
  // Reading a log holds the thread, so the timer that waits for a large heap would fire too late.
  limitHeapGrowth()
  const sources = await Promise.all([...new Set(flags.from)].map((from) => sourceOf(from, flags, engine.project)))
  const python = flags.python && /[/\\]/.test(flags.python) ? resolve(flags.python) : flags.python
  const { baseUrl, encoding, tool, errors, sample } = flags
  const options = { columns: flags.column?.map(parseColumn), baseUrl, python, encoding, tool, errors, sample }
  const { read, bad: unread, hasFailed } = await engine.imports.readAll(sources, options)
  const founds = read.map(({ found }) => found)
  founds.forEach(requireRequestColumn)
  if ((tool ?? errors ?? sample) && !founds.some(({ log }) => log))
    throw new UserError(
      '--tool, --errors and --sample choose among the traces of a log. To choose other items, use --only.',
    )
  requireKnown(flags.only ?? [], founds)

  const plans = await planAndSave(engine, read, flags)
  const edits = plans.flatMap((plan) => plan.edits)
  const notes = [...new Set(plans.flatMap((plan) => plan.notes))]
  const blocked = plans.flatMap((plan) => plan.blocked)
  const bad = [
    ...unread,
    ...founds.flatMap((found) => found.bad),
    ...blocked.map(({ id, reason = '' }) => ({ where: id, message: reason })),
  ]
  const items = plans
    .flatMap((plan) => plan.items)
    .filter(({ outcome }) => outcome !== 'blocked' && outcome !== 'left-out')

  const formats = [...new Set(founds.map(({ format }) => format))]
  if (flags.json) {
    const listed = items.map(({ kind, savedAs, outcome }) => ({ kind, id: savedAs, outcome }))
    await printJson({ version: 1, format: formats[0], saved: !flags.dryRun, items: listed, bad, notes })
  } else await report(formats, { items, edits, notes }, bad, flags)
  const lostEveryCase = founds.some(({ log }) => log) && bad.length > 0 && !items.some(({ kind }) => kind === 'case')
  return items.length === 0 || hasFailed || lostEveryCase ? EXIT.usage : EXIT.passed
}

type Plan = ImportPlan & { blocked: ImportPlan['items'] }

/** Where another import took an ID meanwhile, the plan is made again, as if the two had run in turn. */
async function planAndSave(
  engine: Engine,
  read: { source: Source; found: Found }[],
  flags: ImportFlags,
  triesLeft = 10,
): Promise<Plan[]> {
  engine.refresh()
  let { project } = engine
  const plans: Plan[] = []
  for (const { source, found: whole } of read) {
    const found = flags.link ? whole : { ...whole, origin: undefined }
    const leftOut = leftOutBy(
      flags.only,
      found,
      read.map((each) => each.found),
    )
    const choices = { suite: flags.suite ?? defaultSuite(source), leftOut, onClash: flags.onClash }
    let plan = planImport(project, found, choices)
    const clashes = plan.items.filter(({ outcome }) => outcome === 'clash')
    if (clashes.length > 0 && !flags.dryRun)
      plan = planImport(project, found, { ...choices, resolutions: await ask(clashes) })
    const blocked = plan.items.filter(({ key, outcome }) => outcome === 'blocked' && !leftOut.has(key))
    plans.push({ ...plan, blocked })
    project = applyEdits(project, plan.edits)
  }
  try {
    if (!flags.dryRun) engine.imports.save({ edits: plans.flatMap((plan) => plan.edits) })
    return plans
  } catch (error) {
    if (!hasCode(error, 'changed-meanwhile') || triesLeft === 0) throw error
    return planAndSave(engine, read, flags, triesLeft - 1)
  }
}

function requireRequestColumn({ table }: Found): void {
  if (!table || table.columns.some(({ role }) => role === 'input')) return
  const names = listNames(
    table.columns.map(({ name }) => name),
    20,
  )
  throw new UserError(
    `No column is known to hold the user’s request. The columns are ${names}. Name it with --column HEADER=input.`,
  )
}

async function sourceOf(from: string, { answers: answersPath, env }: ImportFlags, project: Project): Promise<Source> {
  if (/^(mcp:|https?:\/\/)/i.test(from)) {
    const address = from.replace(/^mcp:/i, '')
    return { kind: 'mcp', server: own(project.settings.mcpServers, address) ?? parseServer(address, env) }
  }
  const answers = answersPath === undefined ? undefined : readText(answersPath)
  if (answersPath !== undefined && answers === undefined) throw new UserError(`There is no file ${answersPath}.`)
  return from === '-'
    ? { kind: 'bytes', base64: (await readStream(process.stdin)).toString('base64'), answers }
    : { kind: 'file', path: resolve(from), answers }
}

function parseColumn(text: string): { name: string; role: Role } {
  const [, name, word] = /^(.+)=([^=]*)$/s.exec(text) ?? []
  const role = roleSchema.safeParse(word).data
  if (!name || !role)
    throw new UserError(
      `--column takes HEADER=ROLE, not \`${text}\`. The roles are ${listNames(roleSchema.options, 20)}.`,
    )
  return { name, role }
}

function requireKnown(only: string[], founds: Found[]): void {
  const known = founds.flatMap(({ tools, cases }) => [...Object.keys(tools), ...cases.map(({ id }) => id)])
  const unknown = only.find((id) => !known.includes(id))
  if (unknown !== undefined) throw new UserError(`The source has no \`${unknown}\`.${suggest(unknown, known)}`)
}

/** A chosen case brings the tools that it needs, from whichever source. */
function leftOutBy(only: string[] | undefined, { tools, cases }: Found, all: Found[]): Set<string> {
  if (!only) return new Set()
  const chosen = all.flatMap((found) => found.cases).filter(({ id }) => only.includes(id))
  const needed = new Set([...only, ...chosen.flatMap((testCase) => testCase.tools ?? expectedTools(testCase))])
  return new Set([
    ...Object.keys(tools).flatMap((id) => (needed.has(id) ? [] : [`tool:${id}`])),
    ...cases.flatMap(({ id }) => (only.includes(id) ? [] : [`case:${id}`])),
  ])
}

async function ask(clashes: PlannedItem[]): Promise<Map<string, Resolution>> {
  if (!process.stdin.isTTY || process.stdin.readableEnded) {
    const names = listNames(clashes.map(({ id }) => id))
    throw new UserError(
      `The project already has ${names}, with other content. Nothing was imported. Choose with --on-clash skip, replace or keep-both.`,
    )
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const resolutions = new Map<string, Resolution>()
  try {
    let answer = ''
    for (const { key, kind, id } of clashes) {
      if (!/^[SRK]$/.test(answer)) answer = ''
      while (!own(ANSWERS, answer.toLowerCase())) {
        const question = `The project has another ${kind} \`${id}\`. [s]kip, [r]eplace or [k]eep both? A capital answers for all. `
        answer = (await terminal.question(plain(question))).trim()
      }
      resolutions.set(key, ANSWERS[answer.toLowerCase()]!)
    }
    return resolutions
  } catch {
    throw new UserError('Nothing was imported.')
  } finally {
    terminal.close()
  }
}

async function report(
  formats: ImportFormat[],
  plan: ImportPlan,
  bad: BadItem[],
  { dryRun }: ImportFlags,
): Promise<void> {
  const shown = dryRun ? plan.items : plan.items.slice(0, MOST_ITEMS_SHOWN)
  const lines = shown.map(({ kind, savedAs, outcome, summary }) => {
    const mark = paint(outcome === 'add' ? 'green' : outcome === 'same' ? 'dim' : 'yellow', outcome.padEnd(7))
    return `  ${mark} ${kind} ${plain(savedAs)}  ${paint('dim', clip(summary.replace(/\s+/g, ' '), 60))}`
  })
  if (shown.length < plan.items.length) lines.push(`  and ${count(plan.items.length - shown.length, 'more item')}`)
  const refused = bad.length > 0 ? ` ${count(bad.length, 'item')} could not come in.` : ''
  const ending = `${dryRun ? 'Would import' : 'Imported'} ${describeItems(plan.items.filter(isArriving))}.${refused}`
  const links = plan.edits.flatMap((edit) => (edit.kind === 'link' && edit.after && !dryRun ? edit.after.from : []))
  const linked =
    links.length > 0
      ? [plain(`Linked to ${listNames([...new Set(links)])}. \`callsheet sync\` shows what changes there.`)]
      : []
  for (const { where, message } of bad.slice(0, MOST_WARNINGS)) console.error(plain(`warning: ${where}: ${message}`))
  if (bad.length > MOST_WARNINGS)
    console.error(`And ${count(bad.length - MOST_WARNINGS, 'more warning')}, which --json lists.`)
  await write(
    `${[paint('bold', formats.map((format) => FORMAT_NAMES[format]).join(', ')), ...lines, ...plan.notes.map(plain), ending, ...linked].join('\n')}\n`,
  )
}
