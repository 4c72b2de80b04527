import type { ReactElement } from 'react'
import { own } from '#shared/json'
import { Checkbox, NumberInput } from '../../ui/fields'
import { ExactNumberInput } from '../../ui/json-input'
import { Disclosure } from '../../ui/page'
import { withEntry, type HttpFormProps } from './form'

const BOUNDS = { min: 'At least', max: 'At most' }

/** What spares the service needless or outsize requests. */
export function CacheAndLimitFields({
  http: { cacheSeconds, trim, clamp },
  parameters,
  set,
}: HttpFormProps): ReactElement {
  const clamped = Object.keys(clamp ?? {})
  const numeric = parameters.filter(({ type }) => type === 'number' || type === 'integer').map(({ name }) => name)
  const summary = [
    cacheSeconds && `cached for ${cacheSeconds} s`,
    trim && 'trimmed',
    clamped.length > 0 && `${clamped.join(', ')} clamped`,
  ]
  return (
    <Disclosure title="Cache, trim and clamp" detail={summary.filter(Boolean).join(', ') || 'off'}>
      <div className="row top tight">
        <span className="http-label">Cache</span>
        <NumberInput
          aria-label="Seconds to cache"
          min={0}
          placeholder="Seconds for which the same request gets the same reply"
          value={cacheSeconds}
          onChange={(seconds) => set('cacheSeconds', seconds)}
        />
      </div>
      {[...new Set([...numeric, ...clamped])].map((name) => (
        <div key={name} className="row top tight">
          <span className="http-label ellipsis" title={name}>
            Clamp <code>{name}</code>
          </span>
          {(['min', 'max'] as const).map((bound) => (
            <ExactNumberInput
              key={bound}
              aria-label={`${BOUNDS[bound]}, for ${name}`}
              placeholder={BOUNDS[bound]}
              value={own(clamp, name)?.[bound]}
              onChange={(value) => set('clamp', withEntry(clamp, name, withEntry(own(clamp, name), bound, value)))}
            />
          ))}
        </div>
      ))}
      <Checkbox
        label="Trim white space from text arguments"
        value={trim}
        onChange={(isOn) => set('trim', isOn || undefined)}
      />
    </Disclosure>
  )
}
