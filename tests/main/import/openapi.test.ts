import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { readDocument } from '#main/import/detect'
import { schemaProblems } from '#shared/schema/problems'
import { runProject } from '../../support/engine'
import { tempProject, writeFiles } from '../../support/project'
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
      { id: 'put', call: { tool: 'put_pets_id', args: { id: '1', name: '旺财' } } },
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
