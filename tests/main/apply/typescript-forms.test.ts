// Each way of writing a description in TypeScript or JavaScript, and the exact lines that change.
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { linkedRepository } from '../../support/apply'

const SLOW = { timeout: 180_000 }

test('TypeScript: wrapped texts, other files, JSON Schema, new and removed descriptions', SLOW, async () => {
  const { apply, diff } = await linkedRepository({
    'src/tools.ts': `import { tool } from '@langchain/core/tools'
import { readFileSync } from 'node:fs'
import { z } from 'zod'
import { TEXTS, place } from '@/texts'
import notes from './notes.json'

const limit = 5
const city = z.string()
const dedent = (text: string) => text.replace(/^ +/gm, '').trim()
const make = (name: string, description: string, schema = z.object({})) => tool(() => '', { name, description, schema })

export const wrapped = tool(() => '', {
  name: 'wrapped',
  description:
    'Reads the complete contents of a file from the file system. ' +
    "It handles various text encodings, and it doesn't follow any " +
    'links. Only works within allowed directories.',
  schema: z.object({
    path: z
      .string()
      .min(1),
    city,
    tags: z.array(z.string()).describe('Some tags.'),
    place,
  }),
})
export const listed = make('listed', [
  'First line.',
  'Second line.',
].join('\\n'))
export const indented = make('indented', dedent(\`
  Searches the web.
  Gives links.
\`))
export const counted = make('counted', \`Gives up to \${limit} results, newest first.\`)
export const keyed = make('keyed', TEXTS.keyed)
export const noted = make('noted', notes.text)
export const prompt = make('prompt', readFileSync(new URL('./prompt.md', import.meta.url), 'utf8').trim())
export const raw = tool(() => '', {
  name: 'raw',
  schema: {
    type: 'object',
    properties: {
      id: { type: 'string', description: 'An ID.' },
      size: {
        type: 'number', // In bytes.
      },
    },
  },
})
`,
    'src/texts.ts':
      `import { z } from "zod";\r\nexport const TEXTS = { keyed: "By key." } as const;\r\nexport const place = z.object({\r\n  zip: z.string().describe("A code."),\r\n});\r\n`.replace(
        /^/,
        '\uFEFF',
      ),
    'src/notes.json': '{ "text": "From JSON." }',
    'src/prompt.md': '# Prompt\n\nFrom Markdown.\n',
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
  })
  const left = await apply({
    wrapped:
      'Reads the complete contents of a file from the file system. It handles UTF-8 and UTF-16, never follows a link to another folder, and refuses binary files and links. Only works within allowed directories.',
    'wrapped.path': 'A path.',
    'wrapped.city': "The user's city.",
    'wrapped.tags': undefined,
    'wrapped.tags.[]': 'One tag.',
    'wrapped.place.zip': '邮编, as "100000".',
    listed: 'First line.\n\nA new line.\nSecond line.',
    indented: 'Searches the web.\nGives `links`.\n\nNever ${guesses}.',
    counted: 'Returns up to 5 results, oldest first.',
    keyed: 'By its key.',
    noted: 'From "JSON".',
    prompt: '# Prompt\n\nFrom a file.',
    raw: 'Has a text now.',
    'raw.id': 'The ID.',
    'raw.size': 'The size.',
  })
  expect(left).toEqual([])
  expect(diff().replaceAll('\r', '<CR>')).toMatchInlineSnapshot(`
    "-{ "text": "From JSON." }
    +{ "text": "From \\"JSON\\"." }
    -From Markdown.
    +From a file.
    -export const TEXTS = { keyed: "By key." } as const;<CR>
    +export const TEXTS = { keyed: "By its key." } as const;<CR>
    -  zip: z.string().describe("A code."),<CR>
    +  zip: z.string().describe("邮编, as \\"100000\\"."),<CR>
    -    "It handles various text encodings, and it doesn't follow any " +
    +    'It handles UTF-8 and UTF-16, never follows a link to another ' +
    +    'folder, and refuses binary files and ' +
    -      .min(1),
    -    city,
    -    tags: z.array(z.string()).describe('Some tags.'),
    +      .min(1)
    +      .describe('A path.'),
    +    city: city.describe('The user\\'s city.'),
    +    tags: z.array(z.string().describe('One tag.')),
    +  '',
    +  'A new line.',
    -  Gives links.
    +  Gives \\\`links\\\`.
    +
    +  Never \\\${guesses}.
    -export const counted = make('counted', \`Gives up to \${limit} results, newest first.\`)
    +export const counted = make('counted', \`Returns up to \${limit} results, oldest first.\`)
    +  description: 'Has a text now.',
    -      id: { type: 'string', description: 'An ID.' },
    +      id: { type: 'string', description: 'The ID.' },
    +        description: 'The size.',"
  `)
})

test(
  'JavaScript: a server that starts itself, a workspace package, and a file that passes tools on',
  SLOW,
  async () => {
    const { apply, diff } = await linkedRepository(
      {
        'server.js': `#!/usr/bin/env node
const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js')
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js')
const { z } = require('zod3')
const text = (description) => z.string().describe(description)
const server = new McpServer({ name: 's', version: '1' })
server.tool('bare', { city: text('City'), note: z.string().describe('A note.').nullable() }, () => ({}))
server.registerTool('titled', {
\ttitle: 'Titled',
\tinputSchema: { rows: z.array(z.object({ id: z.number() })) },
}, () => ({}))
server.connect(new StdioServerTransport())
`,
        'src/weather.ts': `import { tool } from 'ai'\nimport { z } from 'zod'\nimport { TEXT } from '@acme/texts'\nexport const weather = tool({ description: TEXT, inputSchema: z.object({}) })\n`,
        'src/index.ts': `import { tool } from 'ai'\nimport { z } from 'zod'\nexport * from './weather'\nexport const time = tool({ inputSchema: z.object({}) })\n`,
        'texts/index.ts': `export const TEXT = 'Gives the weather.'\n`,
      },
      ['server.js', 'src'],
      (repository) => {
        mkdirSync(join(repository, 'src/node_modules/@acme'), { recursive: true })
        symlinkSync(join(repository, 'texts'), join(repository, 'src/node_modules/@acme/texts'), 'junction')
      },
    )
    const texts = {
      bare: 'Was bare.',
      'bare.city': 'Town',
      'bare.note': 'Any note.',
      titled: 'Has rows.',
      'titled.rows.[].id': 'An ID.',
    }
    expect(await apply({ ...texts, weather: 'Gives a forecast.', time: 'Gives the time.' })).toEqual([])
    expect(diff()).toMatchInlineSnapshot(`
      "-server.tool('bare', { city: text('City'), note: z.string().describe('A note.').nullable() }, () => ({}))
      +server.tool('bare', 'Was bare.', { city: text('Town'), note: z.string().describe('Any note.').nullable() }, () => ({}))
      -	inputSchema: { rows: z.array(z.object({ id: z.number() })) },
      +	description: 'Has rows.',
      +	inputSchema: { rows: z.array(z.object({ id: z.number().describe('An ID.') })) },
      -export const time = tool({ inputSchema: z.object({}) })
      +export const time = tool({ description: 'Gives the time.', inputSchema: z.object({}) })
      -export const TEXT = 'Gives the weather.'
      +export const TEXT = 'Gives a forecast.'"
    `)
  },
)
