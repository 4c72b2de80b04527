import { lintProject } from '#main/lint/lint'
import { projectOf } from './lint'

export const GOOD =
  'Current weather for one city. Use it when the user asks how warm it is. Not for forecasts. Returns the temperature.'
export const CITY = { type: 'string', description: 'Its name in English, such as Beijing' }
export const object = (properties, more = {}) => ({ type: 'object', properties, ...more })
export const closed = (properties, more = {}) =>
  object(properties, { required: Object.keys(properties), additionalProperties: false, ...more })

export const tool = (fields, more = {}) => ({
  tools: { subject: { name: 'get_weather', description: GOOD, parameters: object({ city: CITY }), ...fields } },
  ...more,
})
export const said = (description, name = 'get_weather') => tool({ name, description })
export const parameter = (name, schema, more = {}) => tool({ parameters: object({ [name]: schema }) }, more)
export const text = (name, description, more = {}) => parameter(name, { type: 'string', description, ...more })
export const number = (name, description, more = {}) => parameter(name, { type: 'number', description, ...more })
export const on = (provider, project) => ({ ...project, settings: { lint: { providers: [provider] } } })
export const UNIT = { type: 'string', enum: ['celsius', 'fahrenheit'] }

export const findings = (project, rule) => lintProject(projectOf(project)).filter((finding) => finding.rule === rule)
