// Each way of writing a description in YAML or JSON, and the exact lines that change.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { linkedRepository } from '../../support/apply'

const SLOW = { timeout: 180_000 }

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
