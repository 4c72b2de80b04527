import { ChevronDown, Play, SlidersHorizontal, Square } from 'lucide-react'
import type { ReactElement } from 'react'
import { allTags } from '#shared/format/project'
import { defaultsOf } from '#shared/format/settings'
import { menuActions, runCommand } from '../../app/commands'
import { partsOf } from '../../app/feature'
import { renderParts } from '../../app/slot'
import { useIsBusy } from '../../state/app'
import { useProject } from '../../state/project'
import { Button, IconButton } from '../../ui/button'
import { Field, Select } from '../../ui/fields'
import { CountField } from '../../ui/labelled-fields'
import { Menu, Popover } from '../../ui/menu'
import { formatShortcut } from '../../ui/text'
import { FirstTurnBox } from './first-turn-box'
import { ModelPicker } from './model-picker'
import { runCases, useRun } from './run'

export function RunBar(): ReactElement {
  const isBusy = useIsBusy()
  const options = useRun((state) => state.options)
  // With no cases, the next step is to get some.
  const variant = useProject(({ suites }) =>
    Object.values(suites).some(({ length }) => length) ? 'primary' : 'default',
  )
  const isAdjusted = Object.values(options).some((value) => value !== undefined)
  return (
    <div className="row">
      <ModelPicker />
      <Popover
        label="Run options"
        trigger={<IconButton icon={SlidersHorizontal} label="Run options" data-adjusted={isAdjusted || undefined} />}
      >
        <RunOptions />
      </Popover>
      {isBusy ? (
        <Button className="stop-button" icon={Square} onClick={() => runCommand('run.stop')}>
          Stop
        </Button>
      ) : (
        <div className="split-button">
          <Button variant={variant} icon={Play} title={formatShortcut('Mod+Shift+Enter')} onClick={() => runCases()}>
            {options.tags ? 'Run tag' : 'Run all'}
          </Button>
          <Menu items={() => menuActions('run.here', 'run.failed', 'run.all')}>
            <IconButton variant={variant} icon={ChevronDown} label="More ways to run" />
          </Menu>
        </div>
      )}
    </div>
  )
}

function RunOptions(): ReactElement {
  const options = useRun((state) => state.options)
  const project = useProject((project) => project)
  const tags = allTags(project)
  const set = (change: typeof options): void => useRun.setState({ options: { ...options, ...change } })
  return (
    <>
      <CountField
        label="Repeats of each case"
        unset={defaultsOf(project.settings).repeats}
        value={options.repeats}
        onChange={(repeats) => set({ repeats })}
      />
      <Field label="Only cases tagged">
        <Select
          value={options.tags?.[0] ?? ''}
          options={[{ value: '', label: 'Any tag, or none' }, ...tags]}
          onChange={(tag) => set({ tags: tag ? [tag] : undefined })}
        />
      </Field>
      <CountField
        label="Most requests"
        unset="No cap"
        value={options.maxRequests}
        onChange={(maxRequests) => set({ maxRequests })}
      />
      <FirstTurnBox value={options.firstTurn} onChange={(firstTurn) => set({ firstTurn })} />
      {renderParts(partsOf('runActions'), {})}
    </>
  )
}
