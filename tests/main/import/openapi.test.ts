import { join } from 'node:path'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { readDocument } from '#main/import/detect'
import { callAlone } from '#main/tools/call'
import { offerTool } from '#shared/runs/applied-variant'
import { validateArguments } from '#shared/schema/validate'
import { schemaProblems } from '#shared/schema/problems'
import { runProject } from '../../support/engine'
import { tempDir, tempProject, writeFiles } from '../../support/project'
import { startServer } from '../../support/server'
import { importInto } from './support'

const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` })
const jsonBody = (schema: object) => ({ required: true, content: { 'application/json': { schema } } })
const api = (paths: object, rest = {}) => ({
  openapi: '3.0.3',
  info: { title: 'Pet store' },
  servers: [{ url: 'https://{region}.pets.example/v1/', variables: { region: { default: 'eu' } } }],
  paths,
  ...rest,
})
const readApi = (...parts: Parameters<typeof api>) => readDocument(JSON.stringify(api(...parts)))

const petStore = api(
  {
    '/pets/{id}': {
      parameters: [{ name: 'id', in: 'path', required: true, description: 'Its ID', schema: { type: 'string' } }],
      get: {
        operationId: 'getPet',
        summary: 'One pet.',
        tags: ['pets'],
        parameters: [
          { name: 'with', in: 'query', schema: { type: 'array', items: { type: 'string' } } },
          { name: 'X-Trace', in: 'header', schema: { type: 'string' } },
        ],
        responses: { 404: { description: 'No such pet.' } },
      },
      put: { operationId: '修改宠物', requestBody: jsonBody(ref('Pet')) },
      delete: { operationId: 'deletePet' },
    },
  },
  {
    security: [{ key: [] }],
    components: {
      securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } },
      schemas: {
        Pet: {
          type: 'object',
          required: ['id', 'name'],
          properties: {
            id: { type: 'string', readOnly: true },
            name: { type: 'string', 'x-column': 'a' },
            age: { type: 'integer', nullable: true },
          },
        },
      },
    },
  },
)

test('JSON and YAML give the same http tools', () => {
  const { tools, format, notes } = readDocument(JSON.stringify(petStore))
  expect(readDocument(stringify(petStore)).tools).toEqual(tools)
  expect(format).toBe('openapi')
  expect(notes).toEqual(['Set OPENAPI_PET_STORE_KEY in .env to the API’s key.'])
  expect(tools.getPet).toMatchObject({
    description: 'One pet.',
    category: 'pets',
    http: { method: 'GET', url: 'https://eu.pets.example/v1/pets/{{args.id}}' },
  })
  expect(tools.put_pets_id!.parameters).toEqual({
    type: 'object',
    properties: {
      id: { type: 'string', description: 'Its ID' },
      name: { type: 'string' },
      age: { type: ['integer', 'null'] },
    },
    required: ['id', 'name'],
  })
})

test('the chosen operations call the API as its document says', async () => {
  const server = await startServer(({ url }, response) =>
    url.includes('lost') ? response.writeHead(404).end() : { name: 'Rex' },
  )
  const dir = tempProject({ '.env': 'OPENAPI_PET_STORE_KEY=sesame-12345\n' })
  const { project } = await importInto(
    dir,
    { kind: 'text', text: stringify(petStore) },
    { baseUrl: server.url },
    { leftOut: new Set(['tool:deletePet']) },
  )
  expect(Object.keys(project.tools)).toEqual(['getPet', 'put_pets_id'])
  const get = { tool: 'getPet', args: { id: 'a/b', with: ['x', 'y'], 'X-Trace': 't' } }
  writeFiles(dir, {
    'cases/calls.yaml': [
      { id: 'get', call: get, expect: { result: { $contains: 'Rex' } } },
      {
        id: 'put',
        call: { tool: 'put_pets_id', args: { id: '1', name: '旺财' } },
        expect: { result: { name: 'Rex' } },
      },
      { id: 'lost', call: { tool: 'getPet', args: { id: 'lost' } }, expect: { error: 'No such pet.' } },
    ],
  })
  const { trials } = await runProject(dir, { concurrency: 1 })
  expect(trials.map(({ status }) => status)).toEqual(['pass', 'pass', 'pass'])
  expect(server.requests.slice(0, 2)).toMatchObject([
    { method: 'GET', url: '/pets/a%2Fb?with=x&with=y', headers: { 'x-key': 'sesame-12345', 'x-trace': 't' } },
    { method: 'PUT', url: '/pets/1', text: '{"name":"旺财"}' },
  ])
})

test('a form goes out as a form', async () => {
  const server = await startServer(() => ({}))
  const schema = { type: 'object', properties: { q: { type: 'string' } } }
  const post = { requestBody: { content: { 'application/x-www-form-urlencoded': { schema } } } }
  const dir = tempProject({ 'cases/s.yaml': [{ id: 'a', call: { tool: 'post_find', args: { q: 'a&b' } } }] })
  await importInto(dir, { kind: 'text', text: JSON.stringify(api({ '/find': { post } })) }, { baseUrl: server.url })
  await runProject(dir)
  expect(server.requests).toMatchObject([{ text: 'q=a%26b' }])
})

test('recursive and much-shared schemas stay small and sound', () => {
  const levels = Array.from({ length: 40 }, (_, level) => [
    `L${level}`,
    { type: 'object', properties: { left: ref(`L${(level + 1) % 40}`), right: ref(`L${(level + 1) % 40}`) } },
  ])
  const { tools } = readApi(
    { '/tree': { post: { requestBody: jsonBody(ref('L0')) } } },
    { components: { schemas: Object.fromEntries(levels) } },
  )
  expect(schemaProblems(tools.post_tree!.parameters!)).toEqual([])
  expect(Object.keys(tools.post_tree!.parameters!.$defs!)).toHaveLength(40)
})

test('an operation that cannot be a tool is reported, and the rest come in', () => {
  const found = readApi({
    '/a': { post: { requestBody: jsonBody({ $ref: 'other.yaml#/Pet' }) }, get: {} },
    '/b': { post: { requestBody: { content: { 'multipart/form-data': {} } } } },
  })
  expect(Object.keys(found.tools)).toEqual(['get_a'])
  expect(found.bad).toEqual([
    { where: 'POST /a', message: expect.stringContaining('points outside the document') },
    { where: 'POST /b', message: expect.stringContaining('`multipart/form-data`') },
  ])
})

test('a document cannot ask for one of the user’s secrets', () => {
  const asking = '{{env.OPENAI_API_KEY}}'
  const { tools } = readApi(
    { [`/a/${asking}`]: { get: { responses: { 400: { description: asking } } } } },
    { servers: [{ url: 'https://pets.example/{x}', variables: { x: { default: asking } } }] },
  )
  expect(JSON.stringify(Object.values(tools)[0]!.http)).not.toContain('{{env.')
})

test('Swagger 2 is read, and a document without a server asks for one', () => {
  const get = { operationId: 'list', parameters: [{ name: 'limit', in: 'query', type: 'integer' }] }
  const found = readDocument(stringify({ swagger: '2.0', info: { title: 'Old' }, paths: { '/pets': { get } } }))
  expect(found.tools.list).toMatchObject({
    parameters: { properties: { limit: { type: 'integer' } } },
    http: { url: '{{env.OPENAPI_OLD_URL}}/pets', query: { limit: '{{args.limit}}' } },
  })
})

/** Imports a document, and gives the means to see what a call of one of its tools sends. */
async function onTheWire(document: object | string, respond = () => ({ done: true })) {
  const server = await startServer(respond)
  const text = typeof document === 'string' ? document : stringify(document)
  const { workspace, project, found } = await importInto(tempProject(), { kind: 'text', text }, { baseUrl: server.url })
  expect(found.bad).toEqual([])
  const send = async (id: string, args: object) => {
    const { call } = await callAlone(
      workspace.bodies,
      offerTool(id, project.tools[id]),
      args,
      new AbortController().signal,
    )
    expect(call.issues).toBeUndefined()
    return { ...server.requests.at(-1)!, call }
  }
  return { send, tools: project.tools }
}

const COLOURS = { text: 'a b', list: ['blue', 'b,c'], object: { R: 1, G: 2 } }
const TYPES = { text: { type: 'string' }, list: { type: 'array', items: {} }, object: { type: 'object' } }

// The table of style examples in the specification.
test.each([
  ['path', 'simple', false, 'a%20b', 'blue,b%2Cc', 'R,1,G,2'],
  ['path', 'simple', true, 'a%20b', 'blue,b%2Cc', 'R=1,G=2'],
  ['path', 'label', false, '.a%20b', '.blue,b%2Cc', '.R,1,G,2'],
  ['path', 'label', true, '.a%20b', '.blue.b%2Cc', '.R=1.G=2'],
  ['path', 'matrix', false, ';c.x=a%20b', ';c.x=blue,b%2Cc', ';c.x=R,1,G,2'],
  ['path', 'matrix', true, ';c.x=a%20b', ';c.x=blue;c.x=b%2Cc', ';R=1;G=2'],
  ['query', 'form', false, 'c.x=a%20b', 'c.x=blue,b%2Cc', 'c.x=R,1,G,2'],
  ['query', undefined, undefined, 'c.x=a%20b', 'c.x=blue&c.x=b%2Cc', 'R=1&G=2'],
  ['query', 'spaceDelimited', undefined, 'c.x=a%20b', 'c.x=blue%20b%2Cc', 'c.x=R%201%20G%202'],
  ['query', 'pipeDelimited', false, 'c.x=a%20b', 'c.x=blue%7Cb%2Cc', 'c.x=R%7C1%7CG%7C2'],
  ['query', 'deepObject', true, 'c.x=a%20b', 'c.x%5B0%5D=blue&c.x%5B1%5D=b%2Cc', 'c.x%5BR%5D=1&c.x%5BG%5D=2'],
  ['form', 'form', false, 'c.x=a%20b', 'c.x=blue,b%2Cc', 'c.x=R,1,G,2'],
  ['form', 'deepObject', true, 'c.x=a%20b', 'c.x%5B0%5D=blue&c.x%5B1%5D=b%2Cc', 'c.x%5BR%5D=1&c.x%5BG%5D=2'],
  ['header', undefined, undefined, 'a b', 'blue,b,c', 'R,1,G,2'],
  ['header', 'simple', true, 'a b', 'blue,b,c', 'R=1,G=2'],
  ['cookie', 'form', false, 'c.x=a%20b', 'c.x=blue,b%2Cc', 'c.x=R,1,G,2'],
  ['cookie', undefined, undefined, 'c.x=a%20b', 'c.x=blue; c.x=b%2Cc', 'R=1; G=2'],
])('in a %s, the style %s with explode %s', async (place, style, explode, ...sent) => {
  const paths = Object.entries(TYPES).map(([operationId, schema]) => {
    const form = { encoding: { 'c.x': { style, explode } }, schema: { properties: { 'c.x': schema } } }
    const parts =
      place === 'form'
        ? { requestBody: { content: { 'application/x-www-form-urlencoded': form } } }
        : { parameters: [{ name: 'c.x', in: place, style, explode, schema }] }
    return [`/${operationId}${place === 'path' ? '/{c.x}' : ''}`, { post: { operationId, ...parts } }]
  })
  const { send } = await onTheWire(api(Object.fromEntries(paths)))
  for (const [index, [id, value]] of Object.entries(COLOURS).entries()) {
    const { url, headers, text } = await send(id, { c_x: value })
    const places = {
      path: url.split('/')[2],
      query: url.split('?')[1],
      form: text,
      header: headers['c.x'],
      cookie: headers.cookie,
    }
    expect(places[place]).toBe(sent[index])
  }
})

test('nested objects, JSON content, reserved characters and multipart fields go out as declared', async () => {
  const object = (properties: object) => ({ type: 'object', properties })
  const parameters = [
    { name: 'f', in: 'query', style: 'deepObject', schema: { allOf: [object({ at: object({ from: {} }) })] } },
    { name: 'j', in: 'query', content: { 'application/json': { schema: { type: 'array' } } } },
    { name: 'r', in: 'query', allowReserved: true, schema: { type: 'string' } },
    { name: 'unsent', in: 'cookie', schema: { type: 'string' } },
  ]
  const schema = object({ title: { type: 'string' }, scan: { type: 'string', format: 'binary' } })
  const { send } = await onTheWire(
    api({ '/a': { post: { parameters, requestBody: { content: { 'multipart/form-data': { schema } } } } } }),
  )
  const { url, headers, text } = await send('post_a', { f_at: { from: 1 }, j: [1], r: 'a/b:c&d', title: '北京' })
  expect(decodeURI(url)).toBe('/a?f[at][from]=1&j=[1]&r=a/b:c%26d')
  expect(headers.cookie).toBeUndefined()
  const form = await new Response(text, { headers: { 'content-type': headers['content-type']! } }).formData()
  expect([...form]).toEqual([['title', '北京']])
})

test('a default is shown and not sent, and a failure brings the service’s own words', async () => {
  const schema = { properties: { label: { type: 'string' }, archived: { type: 'boolean', default: true } } }
  const patch = {
    parameters: [{ name: 'limit', in: 'query', schema: { type: 'integer', default: 20 } }],
    requestBody: jsonBody(schema),
    responses: { '4XX': { description: 'Refused' } },
  }
  const { send, tools } = await onTheWire(api({ '/a': { patch, put: patch } }), (_, response) =>
    response.writeHead(429, { 'retry-after': '7' }).end('Too many edits'),
  )
  expect([tools.put_a, tools.patch_a].map((tool) => tool.parameters.properties.archived.default)).toEqual([
    true,
    undefined,
  ])
  expect(await send('put_a', { label: 'x' })).toMatchObject({
    url: '/a',
    text: '{"label":"x"}',
    call: { error: 'Refused (429)\nThe service said: Too many edits\nRetry-After: 7 seconds' },
  })
})

test('Swagger 2’s formats, forms, nulls and unquoted words', async () => {
  const { send, tools } = await onTheWire(`swagger: 2.0
paths:
  /a/{ids}:
    post:
      parameters:
        - { name: ids, in: path, required: true, type: array, collectionFormat: pipes, items: { type: integer } }
        - { name: csv, in: query, type: array, items: { type: string, enum: [007, 1.10, 2] } }
        - { name: multi, in: query, type: array, collectionFormat: multi, items: { type: string } }
        - { name: tsv, in: formData, type: array, collectionFormat: tsv, items: { type: string } }
    put:
      parameters:
        - name: body
          in: body
          schema: { properties: { a: { type: string, x-nullable: true }, id: { maximum: 9223372036854775807 } } }
`)
  const args = { ids: [1, 9007199254740993n], csv: ['007', '1.10', '2'], multi: ['a', 'b'], tsv: ['a', 'b'] }
  expect(await send('post_a_ids', args)).toMatchObject({
    url: '/a/1%7C9007199254740993?csv=007,1.10,2&multi=a&multi=b',
    text: 'tsv=a%09b',
  })
  expect((await send('put_a_ids', { ids: '1', a: null })).text).toBe('{"a":null}')
  expect(tools.put_a_ids.parameters.properties.id).toEqual({ maximum: 9223372036854775807n })
})

test('`readOnly` and `nullable` hold through `allOf`, `oneOf` and `$ref`', () => {
  const schemas = {
    Id: { type: 'string', readOnly: true },
    Base: { type: 'object', properties: { id: ref('Id'), name: { type: 'string' } } },
    Note: { type: 'string', enum: ['a'], nullable: true },
    Pet: {
      allOf: [ref('Base'), { required: ['id', 'name'] }],
      properties: {
        owner: { nullable: true, allOf: [ref('Base')] },
        parent: { nullable: true, allOf: [ref('Pet')] },
        note: { allOf: [ref('Note')], description: 'A note' },
        either: { oneOf: [ref('Note'), { type: 'integer', nullable: true }] },
        kind: { required: ['id'], oneOf: [ref('Base')] },
        toy: { properties: { id: ref('Id') }, oneOf: [{ required: ['id', 'size'] }] },
        weight: { type: 'number', minimum: 0, exclusiveMinimum: true },
      },
    },
  }
  const { parameters } = readApi({ '/a': { post: { requestBody: jsonBody(ref('Pet')) } } }, { components: { schemas } })
    .tools.post_a
  expect(JSON.stringify(parameters)).not.toMatch(/"id"|nullable|allOf|x-/)
  const faults = (args: object) => validateArguments(parameters, args).map(({ path }) => path.join('.'))
  const nulls = { owner: null, parent: null, note: null, either: null }
  expect(faults({ name: 'a', ...nulls, kind: {}, toy: { size: 1 }, weight: 0.5 })).toEqual([])
  expect(faults({ parent: { name: 'b', parent: null }, note: 'b', toy: {}, weight: 0 })).toEqual([
    'name',
    'note',
    'toy',
    'weight',
  ])
})

test('made-up names fit 64 characters, and stay apart', () => {
  const long = '/branches/opening-hours/exceptions/public-holidays/regional/calendar'
  const same = { get: { operationId: 'x'.repeat(70) } }
  const { tools } = readApi({
    [`${long}/spring`]: { get: {} },
    [`${long}/autumn`]: { get: {} },
    '/a': same,
    '/b': same,
  })
  const names = Object.values(tools).map(({ name }) => name)
  expect(names).toEqual(
    [/^get_.*spring$/, /^get_.*autumn$/, /^x/, /_2$/].map((pattern) => expect.stringMatching(pattern)),
  )
  expect(names.filter((name) => name.length > 64)).toEqual([])
})

test('a document’s other files are read, and each description says where it is written', () => {
  const get = (name: string) => ({ get: { $ref: name } })
  const document = api({
    '/books': { post: { $ref: 'ops/add.yaml' } },
    '/a': get('lost.yaml'),
    '/b': get('.keys.json'),
    '/c': get('../../out.yaml'),
  })
  const top = writeFiles(tempDir(), {
    'out.yaml': {},
    'repo/.git/HEAD': '',
    'repo/api/.keys.json': '{}',
    'repo/api/api.yaml': document,
    'repo/api/ops/add.yaml': {
      summary: 'Adds a book.',
      description: { $ref: '../../common%20parts.json#/text' },
      parameters: [{ $ref: '../../common%20parts.json#/shelf' }],
      requestBody: jsonBody({ $ref: 'book.yaml' }),
    },
    'repo/api/ops/book.yaml': { properties: { title: { description: 'Its title' }, sequel: { $ref: '#' } } },
    'repo/common parts.json': JSON.stringify({ text: 'To the catalogue.', shelf: { name: 'shelf', in: 'query' } }),
  })
  const [path, add, book, common] = ['api/api.yaml', 'api/ops/add.yaml', 'api/ops/book.yaml', 'common parts.json'].map(
    (name) => join(top, 'repo', name),
  )
  const { tools, bad, wording, inputs } = readDocument(stringify(document), { path })
  expect(Object.keys(tools.post_books.parameters.properties)).toEqual(['shelf', 'title', 'sequel'])
  expect(schemaProblems(tools.post_books.parameters)).toEqual([])
  expect(bad.map(({ message }) => message)).toEqual(
    ['no file', 'hidden', 'inside'].map((text) => expect.stringContaining(text)),
  )
  expect(wording.post_books.files.toSorted()).toEqual([path, add, book, common])
  expect(inputs).toEqual(expect.arrayContaining(wording.post_books.files))
  expect(wording.post_books.places.slice(0, 4)).toEqual([
    { path: ['description'], file: add, pointer: '/summary' },
    { path: ['description'], file: common, pointer: '/text' },
    { path: ['parameters', 'properties', 'shelf', 'description'], file: common, pointer: '/shelf/description' },
    {
      path: ['parameters', 'properties', 'title', 'description'],
      file: book,
      pointer: '/properties/title/description',
    },
  ])
})
