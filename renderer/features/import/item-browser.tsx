import { MessageSquareText, Wrench } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { stringify } from 'yaml'
import type { PlannedItem, Resolution } from '#shared/import/plan'
import { CodeEditor } from '../../monaco/code-editor'
import { DiffEditor } from '../../monaco/diff-editor'
import { Checkbox, TextInput } from '../../ui/fields'
import { Notice } from '../../ui/notice'
import { Segmented } from '../../ui/tabs'
import { Badge, type Tone } from '../../ui/text'
import { useVirtualList } from '../../ui/virtual-list'
import type { ChoiceProps } from './options'
import { RESOLUTION_OPTIONS } from './remarks'

const ROW_HEIGHT = 36
const BADGES: Partial<Record<PlannedItem['outcome'], [string, Tone]>> = {
  add: ['New', 'success'],
  same: ['Already here', 'neutral'],
  blocked: ['Cannot come in', 'danger'],
}

function isChoosable({ outcome }: PlannedItem): boolean {
  return outcome !== 'same' && outcome !== 'blocked'
}

function setChosen({ choices, onChoose }: ChoiceProps, items: PlannedItem[], isChosen: boolean): void {
  const leftOut = new Set(choices.leftOut)
  for (const { key } of items) leftOut[isChosen ? 'delete' : 'add'](key)
  onChoose({ leftOut })
}

/** The items to choose from, and beside them the one that is being looked at. */
export function ItemBrowser({ items, ...choice }: ChoiceProps & { items: PlannedItem[] }): ReactElement {
  const [filter, setFilter] = useState('')
  const [viewedKey, setViewedKey] = useState(() => items.find(({ existing }) => existing)?.key)
  const listed = items.filter(({ id, summary }) => `${id} ${summary}`.toLowerCase().includes(filter.toLowerCase()))
  const viewed = listed.find(({ key }) => key === viewedKey) ?? listed[0]
  const [list, scroller] = useVirtualList(listed.length, ROW_HEIGHT)
  return (
    <div className="import-browser">
      <div className="import-pane">
        <div className="import-pane-head row">
          <Checkbox
            label={filter ? 'All shown' : 'All'}
            value={listed.every(({ outcome }) => outcome !== 'left-out')}
            onChange={(isChosen) => setChosen(choice, listed, isChosen)}
          />
          <span className="grow" />
          <TextInput aria-label="Filter the items" placeholder="Filter" value={filter} onChange={setFilter} />
        </div>
        <div ref={scroller} className="import-items">
          <div className="virtual-rows" role="list" aria-label="Items" style={{ height: list.getTotalSize() }}>
            {list.getVirtualItems().map(({ index, start }) => {
              const item = listed[index]!
              return (
                <div
                  key={item.key}
                  role="listitem"
                  className="import-item row"
                  data-viewed={item === viewed || undefined}
                  style={{ top: start, height: ROW_HEIGHT }}
                >
                  <ItemRow item={item} onView={() => setViewedKey(item.key)} {...choice} />
                </div>
              )
            })}
          </div>
        </div>
      </div>
      <div className="import-pane">{viewed && <ItemDetail item={viewed} />}</div>
    </div>
  )
}

function ItemRow({ item, onView, ...choice }: ChoiceProps & { item: PlannedItem; onView: () => void }): ReactElement {
  const { key, kind, id, summary, outcome, existing } = item
  const { choices, onChoose } = choice
  const Icon = kind === 'tool' ? Wrench : MessageSquareText
  const [badge, tone] = BADGES[outcome] ?? []
  const resolve = (resolution: Resolution | ''): void => {
    onView()
    if (resolution) onChoose({ resolutions: new Map(choices.resolutions).set(key, resolution) })
  }
  return (
    <>
      <Checkbox
        label={<span className="visually-hidden">{`Import the ${kind} ${id}`}</span>}
        disabled={!isChoosable(item)}
        value={isChoosable(item) && outcome !== 'left-out'}
        onChange={(isChosen) => setChosen(choice, [item], isChosen)}
      />
      <button type="button" className="grow row" onClick={onView} onFocus={onView}>
        <Icon className="muted" aria-hidden />
        <span className="import-id mono ellipsis">{id}</span>
        <span className="grow muted small ellipsis">{summary}</span>
      </button>
      {existing && outcome !== 'left-out' ? (
        <>
          {outcome === 'clash' && <Badge tone="warning">Name taken</Badge>}
          <Segmented
            label={`The name ${id} is taken`}
            options={RESOLUTION_OPTIONS}
            value={choices.resolutions?.get(key) ?? choices.onClash ?? ''}
            onChange={resolve}
          />
        </>
      ) : (
        badge && <Badge tone={tone}>{badge}</Badge>
      )}
    </>
  )
}

function toYaml(value: object): string {
  return stringify(value, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd()
}

function ItemDetail({ item }: { item: PlannedItem }): ReactElement {
  const { key, kind, savedAs, outcome, reason, incoming, existing } = item
  const isCompared = existing && outcome !== 'add'
  return (
    <>
      <div className="import-pane-head row">
        <span className="grow mono ellipsis">{kind === 'tool' ? `tools/${savedAs}.yaml` : savedAs}</span>
        {isCompared && <span className="muted small">What replacing it changes</span>}
      </div>
      {outcome === 'blocked' && <Notice tone="danger">{reason}</Notice>}
      {isCompared ? (
        <DiffEditor
          key={key}
          fills
          label="Replacement"
          language="yaml"
          original={toYaml(existing)}
          value={toYaml(incoming)}
        />
      ) : (
        <CodeEditor fills label="Item to import" language="yaml" value={toYaml(incoming)} />
      )}
    </>
  )
}
