import type { ReactElement } from 'react'
import { reviewHttp } from '#shared/http/review'
import { isObject, unlessEmpty } from '#shared/json'
import { listNames } from '#shared/text'
import { JsonEditor } from '../../monaco/json-editor'
import { Checkbox, Field, FieldError, Select, TextInput } from '../../ui/fields'
import { JsonInput } from '../../ui/json-input'
import { Notice } from '../../ui/notice'
import { Hint } from '../../ui/text'
import { SecretsOf } from '../secrets/secret-rows'
import { TemplateRows } from '../secrets/template-rows'
import type { HttpFormProps } from './form'

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS']
const NO_FIELDS = {}

export function RequestFields({ id, http, parameters, set }: HttpFormProps): ReactElement {
  const method = (http.method ?? 'GET').toUpperCase()
  const { body = NO_FIELDS } = http
  const hasBody = http.body !== undefined || ['POST', 'PUT', 'PATCH'].includes(method)
  const { urlMistake, unsent, unknown } = reviewHttp(
    http,
    parameters.map(({ name }) => name),
  )
  const placeholders = Object.fromEntries(unsent.map((name) => [name, `{{args.${name}}}`]))
  const sendUnsent = [
    { label: 'Add to the query', run: () => set('query', { ...http.query, ...placeholders }) },
    hasBody && isObject(body) && { label: 'Add to the body', run: () => set('body', { ...body, ...placeholders }) },
  ]
  return (
    <>
      <div className="field">
        <div className="row tight">
          <Select
            className="mono http-method"
            aria-label="Method"
            value={method}
            options={METHODS}
            onChange={(next) => set('method', next === 'GET' ? undefined : next)}
          />
          <TextInput
            className="mono"
            aria-label="URL"
            placeholder="https://api.example.com/search"
            value={http.url}
            onChange={(url) => set('url', url.trim())}
          />
        </div>
        {http.url !== '' && urlMistake ? (
          <FieldError message={urlMistake} />
        ) : (
          <Hint text="`{{args.KEY}}` is an argument and `{{env.NAME}}` a secret, here and in the values below. A list or an object may name its OpenAPI style: `{{args.KEY | deepObject}}`." />
        )}
      </div>
      {unknown.length > 0 && <Notice tone="warning">{`The tool has no parameter ${listNames(unknown)}.`}</Notice>}
      {unsent.length > 0 && <Notice actions={sendUnsent}>{`The request leaves out ${listNames(unsent)}.`}</Notice>}
      <TemplateRows
        title="Query"
        noun="query parameter"
        owner={id}
        placeholder="{{args.KEY}}"
        value={http.query}
        onChange={(query) => set('query', query)}
      />
      <TemplateRows
        title="Headers"
        noun="header"
        owner={id}
        placeholder="Bearer {{env.NAME}}"
        value={http.headers}
        onChange={(headers) => set('headers', headers)}
      />
      {hasBody && (
        <Field
          label="JSON body"
          hint="A value that is one placeholder keeps its argument’s type, and is left out where the argument is."
        >
          {isObject(body) ? (
            <JsonEditor
              label="JSON body"
              path={`tools/${id}/http-body.json`}
              value={body}
              onChange={(fields) => set('body', unlessEmpty(fields))}
            />
          ) : (
            <JsonInput value={body} onChange={(value) => set('body', value)} />
          )}
        </Field>
      )}
      <Checkbox
        label="Send the default of an argument that the model left out"
        value={http.sendDefaults ?? true}
        onChange={(isOn) => set('sendDefaults', isOn ? undefined : false)}
      />
      <SecretsOf value={http} />
    </>
  )
}
