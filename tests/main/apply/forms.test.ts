// Each way of writing a description, and the exact lines that change.
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { linkedRepository } from '../../support/apply'
import { lacksPython } from '../../support/needs'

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

describe.skipIf(lacksPython())('Python', () => {
  test('LangChain: docstrings, fields, annotations, constants and classes', SLOW, async () => {
    const { apply, diff } = await linkedRepository({
      'tools.py': `"""工具."""
from typing import Optional

from langchain_core.tools import BaseTool, tool
from pydantic import BaseModel, Field

from texts import LOOKUP

LIMIT = 5


class Address(BaseModel):
    street: str = Field(description="A street.")
    floor: int = 0


@tool(parse_docstring=True)
def parsed(city: str, days: int, unit: str = "C") -> str:
    """Gives the weather.

    It is a forecast.

    Args:
        city (str): The name of a city, in English or in the language that
            is spoken there, such as Paris.
        unit: C or F.

    Returns:
        A text.
    """


@tool(parse_docstring=True)
def example(query: str) -> str:
    """Searches.

    Args:
        query: Words.
    """


@tool
def whole(address: Address, note: Optional[str] = None) -> str:
    """Ships a parcel."""


@tool("lookup", description=LOOKUP)
def find(word=None) -> str: ...


class Count(BaseTool):
    name: str = "count"
    description: str = f'Counts up to {LIMIT} things.'

    def _run(self, thing: str) -> str: ...
`,
      'texts.py':
        '\uFEFFLOOKUP = (\r\n    "Looks a word up in the dictionary, and gives all of its meanings "\r\n    "with an example of each."\r\n)\r\n',
    })
    const left = await apply({
      parsed: 'Gives the weather of a city. It is a forecast.',
      'parsed.city':
        'The name of a city or of a village, in English, in Chinese or in any other language, such as Paris or 北京.',
      'parsed.days': 'How many days.',
      'parsed.unit': undefined,
      example: 'Searches.\n\nReturns:\n    Links.\n\nExample: example("cats")',
      whole: 'Ships a parcel.\n\nNot for "letters"',
      'whole.note': 'For the driver.',
      'whole.address.street': 'The street.',
      'whole.address.floor': 'The floor.',
      lookup:
        'Looks a word up in the dictionary, and gives all of its meanings with an example of each. It knows English, French and Chinese words.',
      'lookup.word': 'Any word.',
      count: "Counts up to 5 things, such as {'a'}.",
      'count.thing': 'What to count.',
    })
    expect(left).toEqual([])
    expect(diff().replaceAll('\r', '<CR>')).toMatchInlineSnapshot(`
      "-    "with an example of each."<CR>
      +    "with an example of each. It knows English, French and Chinese "<CR>
      +    "words."<CR>
      -from typing import Optional
      +from typing import Annotated, Any, Optional
      -    street: str = Field(description="A street.")
      -    floor: int = 0
      +    street: str = Field(description="The street.")
      +    floor: int = Field(default=0, description="The floor.")
      -    """Gives the weather.
      +    """Gives the weather of a city.
      -        city (str): The name of a city, in English or in the language that
      -            is spoken there, such as Paris.
      -        unit: C or F.
      +        city (str): The name of a city or of a village, in English, in
      +            Chinese or in any other language, such as Paris or 北京.
      +        days: How many days.
      -@tool(parse_docstring=True)
      +@tool(parse_docstring=True, description=(
      +    "Searches.\\n\\n"
      +    "Returns:\\n"
      +    "    Links.\\n\\n"
      +    "Example: example(\\"cats\\")"
      +))
      -def whole(address: Address, note: Optional[str] = None) -> str:
      -    """Ships a parcel."""
      +def whole(address: Address, note: Annotated[Optional[str], "For the driver."] = None) -> str:
      +    """
      +    Ships a parcel.
      +
      +    Not for "letters"
      +    """
      -def find(word=None) -> str: ...
      +def find(word: Annotated[Any, "Any word."] = None) -> str: ...
      -    description: str = f'Counts up to {LIMIT} things.'
      +    description: str = f'Counts up to {LIMIT} things, such as {{\\'a\\'}}.'
      -    def _run(self, thing: str) -> str: ...
      +    def _run(self, thing: Annotated[str, "What to count."]) -> str: ..."
    `)
  })

  test('plain functions: tabs, raw and formatted strings, and a text that cannot survive', SLOW, async () => {
    const { apply, diff } = await linkedRepository({
      'app/tools.py': `import textwrap
from typing import Annotated

from langchain_core.tools import StructuredTool

from .texts import TEMPLATE


def tabbed(a: int, b: Annotated[int, 'Second']) -> int:
\tr'''Matches \\d+ in a text.

\tArgs:
\t\ta: A number.
\t'''


def paragraphs() -> int:
\t'''One paragraph.'''


def trimmed() -> int:
\t'''Has no line end.'''


def made(a: int) -> int: ...


TOOLS = [
\ttabbed,
\tparagraphs,
\ttrimmed,
\tStructuredTool.from_function(made, description=TEMPLATE.format(most=3)),
\tStructuredTool.from_function(made, name='dedented', description=textwrap.dedent('''\\
\t\tFirst line.
\t\tSecond line.''')),
]
`,
      'app/texts.py': `TEMPLATE = 'Makes at most {most} things at once.'\n`,
      'app/__init__.py': '',
    })
    const left = await apply({
      tabbed: 'Matches \\w+ in a text.',
      'tabbed.a': 'A number.\nOr none.',
      'tabbed.b': 'The other',
      paragraphs: 'One.\n\nTwo.',
      trimmed: 'Has a line end.\n',
      made: 'Builds at most 3 things in one go.',
      dedented: 'First line.\nA new one.\nSecond line.',
    })
    expect(left).toEqual(['paragraphs not-kept app/tools.py:18'])
    expect(diff()).toMatchInlineSnapshot(`
      "-TEMPLATE = 'Makes at most {most} things at once.'
      +TEMPLATE = 'Builds at most {most} things in one go.'
      -def tabbed(a: int, b: Annotated[int, 'Second']) -> int:
      -	r'''Matches \\d+ in a text.
      +def tabbed(a: Annotated[int, (
      +	'A number.\\n'
      +	'Or none.'
      +)], b: Annotated[int, 'The other']) -> int:
      +	r'''Matches \\w+ in a text.
      -		a: A number.
      -	'''Has no line end.'''
      +	'''Has a line end.'''
      +		A new one."
    `)
  })

  test('Pydantic AI and the MCP SDK: NumPy, Sphinx, no docstring, and one that is sent as it is', SLOW, async () => {
    const { apply, diff } = await linkedRepository({
      'tools.py': `from mcp.server.mcpserver import MCPServer
from pydantic_ai import Agent

agent = Agent()
mcp = MCPServer("s")


@agent.tool_plain
def numpy(a: int, b: int) -> int:
    """Adds.

    Parameters
    ----------
    a : int
        The first.

    Returns
    -------
    int
        The sum.
    """


@agent.tool_plain
def sphinx(a: int, b: int) -> int:
    """Subtracts.

    :param b: The second.
    """


@agent.tool_plain
def short(a: int, b: int) -> int:
    """Multiplies."""


@agent.tool_plain
def bare() -> int:
    return 1


@mcp.tool()
def verbatim(path: str) -> str:
    """
    Opens a workbook.
    Keeps it open.
    """


@mcp.tool()
def unparsed(a: int, b: int) -> str:
    """Divides.

    Args:
        a: The first.
        b: The second.
    """


@mcp.tool()
def rewritten() -> str:
    """Closes it."""
`,
    })
    const left = await apply({
      numpy:
        '<summary>Adds two numbers.</summary>\n<returns>\n<type>int</type>\n<description>The sum.</description>\n</returns>',
      'numpy.a': 'The first number.\nIt is whole.',
      'numpy.b': 'The second.',
      'sphinx.a': 'The first.',
      'sphinx.b': 'What is taken away.',
      short: 'Multiplies two numbers.',
      'short.a': 'One.',
      'short.b': 'The other.',
      bare: 'Gives one.',
      verbatim: '\n    Opens a spreadsheet.\n    Keeps it open.\n    ',
      'verbatim.path': 'A path.',
      'unparsed.a': 'What is divided.',
      rewritten: 'Closes it.\n\nSaves first.',
    })
    expect(left).toEqual([])
    expect(diff()).toMatchInlineSnapshot(`
      "+from typing import Annotated
      +from pydantic import Field
      -    """Adds.
      +    """Adds two numbers.
      -        The first.
      +        The first number.
      +        It is whole.
      +    b : int
      +        The second.
      -    :param b: The second.
      +    :param a: The first.
      +    :param b: What is taken away.
      -    """Multiplies."""
      +    """Multiplies two numbers.
      +
      +    Args:
      +        a: One.
      +        b: The other.
      +    """
      +    """Gives one."""
      -def verbatim(path: str) -> str:
      +def verbatim(path: Annotated[str, Field(description="A path.")]) -> str:
      -    Opens a workbook.
      +    Opens a spreadsheet.
      -def unparsed(a: int, b: int) -> str:
      +def unparsed(a: Annotated[int, Field(description="What is divided.")], b: int) -> str:
      -@mcp.tool()
      +@mcp.tool(description=(
      +    "Closes it.\\n\\n"
      +    "Saves first."
      +))"
    `)
  })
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

test('OpenAPI in YAML and JSON, over several files, and tool JSON', SLOW, async () => {
  const { apply, diff } = await linkedRepository(
    {
      'api/openapi.yaml': `\uFEFFopenapi: 3.0.3
servers: [{ url: 'http://127.0.0.1:9' }]
paths:
  /pets:
    get:
      operationId: listPets
      summary: List pets # Shown in the menu.
      description: >
        Lists the pets of the shop, the youngest first, and those that are
        sold too. It gives one page.
      parameters:
        - name: limit
          in: query
          description: 'At most this many.'
          schema: { type: integer }
        - { name: kind, in: query, schema: { type: string } }
        - $ref: './page.json'
    post:
      operationId: addPet
      requestBody:
        content:
          application/json:
            schema: { $ref: './pet.yaml' }
    delete:
      operationId: clearPets
      summary: Clear
`,
      'api/pet.yaml':
        'type: object\r\nproperties:\r\n  name:\r\n    type: string\r\n    description: |\r\n      Its name.\r\n      Short.\r\n  age:\r\n    description: In years.\r\n    type: integer\r\n',
      'api/page.json': '{\n\t"name": "page",\n\t"in": "query",\n\t"schema": { "type": "integer" }\n}\n',
      'lines.jsonl': '\uFEFF{"name":"a","description":"A."}\r\n{"name":"b","description":"B.","input_schema":{}}\r\n',
      'tools.json': JSON.stringify(
        [
          {
            type: 'function',
            function: {
              name: 'ping',
              description: 'Pings.',
              parameters: { type: 'object', properties: { host: { type: 'string' } } },
            },
          },
        ],
        null,
        2,
      ),
    },
    ['api/openapi.yaml', 'tools.json', 'lines.jsonl'],
  )
  const left = await apply({
    listPets:
      'List the pets\n\nLists the pets of the shop, the youngest first, and those that are sold too. It gives one page of them, and a link to the next page where there is one.',
    'listPets.limit': "At most this many pets' names.",
    'listPets.kind': 'Such as: cat, dog',
    'listPets.page': 'From 1.',
    addPet: 'Adds a pet.\nIt must be new.',
    'addPet.name': 'Its name.\n名字.',
    'addPet.age': undefined,
    clearPets: 'Clear\n\nno',
    ping: 'Pings a "host".',
    'ping.host': 'A name.',
    b: 'The second.',
  })
  expect(left).toEqual([])
  expect(diff().replaceAll('\r', '<CR>')).toMatchInlineSnapshot(`
    "-      summary: List pets # Shown in the menu.
    +      summary: List the pets # Shown in the menu.
    -        sold too. It gives one page.
    +        sold too. It gives one page of them, and a link to the next page
    +        where there is one.
    -          description: 'At most this many.'
    +          description: 'At most this many pets'' names.'
    -        - { name: kind, in: query, schema: { type: string } }
    +        - { name: kind, in: query, description: 'Such as: cat, dog', schema: { type: string } }
    +      description: |-
    +        Adds a pet.
    +        It must be new.
    +      description: 'no'
    +	"description": "From 1.",
    -    description: |<CR>
    +    description: |-<CR>
    -      Short.<CR>
    +      名字.<CR>
    -    description: In years.<CR>
    -{"name":"b","description":"B.","input_schema":{}}<CR>
    +{"name":"b","description":"The second.","input_schema":{}}<CR>
    -      "description": "Pings.",
    +      "description": "Pings a \\"host\\".",
    -            "type": "string"
    +            "type": "string",
    +            "description": "A name.""
  `)
})

test('YAML of every style takes awkward text', SLOW, async () => {
  const styles = [
    'Old text.',
    "'Old text.'",
    '"Old text."',
    '|\n@Old\n@text.',
    '>-\n@Old\n@text.',
    'Old\n@text.',
    '"Old\n@text."',
    'Old. # Note',
  ]
  const names = Array.from({ length: 160 }, (_, index) => `p${index}`)
  const parameters = names.map(
    (name, index) =>
      `    - name: ${name}\n      description: ${styles[index % 8]!.replaceAll('@', ' '.repeat(8))}\n      in: query\n`,
  )
  const { apply, text } = await linkedRepository({
    'api.yaml': `openapi: 3.1.0\npaths:\n /a:\n  get:\n    operationId: get\n    parameters:\n${parameters.join('')}`,
  })
  const part = fc.constantFrom(
    "'",
    '"',
    '`',
    '${',
    '\\',
    '\n',
    '\n\n',
    ' ',
    '  ',
    '\t',
    ': ',
    ' #',
    '- ',
    '中文',
    'text.',
    'Old',
    '007',
    'true',
    '|',
    '&a',
    '\u0085',
  )
  const texts = fc.sample(
    fc
      .array(part, { minLength: 1 })
      .map((parts) => parts.join(''))
      .filter((each) => each.trim() !== ''),
    { seed: 12, numRuns: names.length },
  )
  expect(await apply(Object.fromEntries(names.map((name, index) => [`get.${name}`, texts[index]])))).toEqual([])
  expect(parse(text('api.yaml')).paths['/a'].get.parameters).toEqual(
    names.map((name, index) => ({ name, description: texts[index], in: 'query' })),
  )
})
