import { Play } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import { DEFAULT_DRAFT_COUNT, DRAFT_KINDS, DRAFT_TITLES, MOST_DRAFTS, type DraftKind } from '#shared/draft/kinds'
import { draftsPerTool, fitWriter, WRITER_TOO_SMALL, WRITER_UNDER_TEST } from '#shared/draft/plan'
import type { DraftRequest } from '#shared/draft/request'
import { BUILT_IN_MODELS } from '#shared/format/settings'
import { BASE_VARIANT } from '#shared/format/variant'
import { canWrite } from '#shared/models/offered'
import { formatCost } from '#shared/text'
import { useIsBusy } from '../../state/app'
import { currentProject, useProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { currentModels, pickModels, useModels } from '../../state/results'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { Checkbox, Field, Select } from '../../ui/fields'
import { CountField, OptionalTextField } from '../../ui/labelled-fields'
import { Notice } from '../../ui/notice'
import { Hint } from '../../ui/text'
import { Figures, ModelField } from '../coach/setup'
import { ModelChooser } from '../models/model-chooser'
import { setUpDrafting, startDrafting, useDraftSetup } from './actions'

export function OpenDraftSetup(): ReactNode {
  const subject = useDraftSetup((state) => state.subject)
  return subject && <DraftSetup {...subject} />
}

function DraftSetup({ tool }: { tool?: string }): ReactElement {
  const { tools, variants, settings } = useProject((project) => project)
  const underTest = useModels()
  const isBusy = useIsBusy()
  const [chosen, setChosen] = useState<DraftRequest>({ tool, kinds: tool === undefined ? undefined : [...DRAFT_KINDS] })
  const set = (change: DraftRequest): void => setChosen({ ...chosen, ...change })
  const [wantsAnother, setWantsAnother] = useState(false)
  const writer = chosen.model ?? fitWriter(settings, underTest)
  const request = { ...chosen, model: writer }
  const { language: _language, ...planned } = request
  const { data: budget, error } = useQuery('draft.budget', writer === undefined ? null : planned)
  if (writer === undefined || wantsAnother) {
    const tested = underTest.find((id) => !BUILT_IN_MODELS.includes(id))
    const takeWriter = (): void => {
      const model = currentModels()[0]!
      // A first model that is too small to write is still good to test, and the choice of a writer goes on.
      if (tested === undefined && !canWrite(currentProject().settings, model)) return
      set({ model })
      setWantsAnother(false)
      if (tested !== undefined) pickModels(underTest)
    }
    const notice =
      writer === undefined && tested !== undefined
        ? `\`${tested}\` will be tested. It is too small to write the cases: choose a larger one.`
        : undefined
    const close = (): void => (wantsAnother ? setWantsAnother(false) : setUpDrafting(null))
    return (
      <ModelChooser title="Choose a model to write the cases" notice={notice} onChoose={takeWriter} onClose={close} />
    )
  }
  return (
    <Dialog
      title={tool === undefined ? 'Draft a suite' : `More cases for ${tool}`}
      size="medium"
      footer={isBusy && <p className="muted small grow">Another run is under way.</p>}
      submit={{ label: 'Start', icon: Play, isDisabled: isBusy || !budget }}
      onClose={() => setUpDrafting(null)}
      onSubmit={() => budget && startDrafting(request)}
    >
      <p className="muted">
        A model writes what your users might ask, each with the call that it should get. You review these drafts before
        any is added. You can stop, and go on later.
      </p>
      <div className="columns">
        <ModelField label="Writer" value={writer} onChange={(model) => set({ model })} />
        <CountField
          label={tool === undefined ? 'Drafts for each tool' : 'Drafts of each kind'}
          max={MOST_DRAFTS}
          unset={tool === undefined ? draftsPerTool(Object.keys(tools).length) : DEFAULT_DRAFT_COUNT}
          value={request.count}
          onChange={(count) => set({ count })}
        />
        <OptionalTextField
          label="Language"
          placeholder="The project’s"
          value={request.language}
          onChange={(language) => set({ language })}
        />
        {Object.keys(variants).length > 0 && (
          <Field label="Wording that it reads">
            <Select
              value={request.variant ?? BASE_VARIANT}
              options={[BASE_VARIANT, ...Object.keys(variants)]}
              onChange={(variant) => set({ variant })}
            />
          </Field>
        )}
      </div>
      {request.kinds && <Kinds value={request.kinds} onChange={(kinds) => set({ kinds })} />}
      <div className="stack coach-plan">
        {error && <Notice tone="warning">{error}</Notice>}
        {budget && (
          <Figures
            figures={{
              Drafts: budget.drafts,
              'Requests, about': budget.requests,
              'Requests, at most': budget.mostRequests,
            }}
          />
        )}
        {budget?.cost !== undefined && (
          <Hint text={`That costs roughly ${formatCost(budget.cost)} at the prices that you set.`} />
        )}
        {budget?.isTooSmall && (
          <Notice tone="warning" actions={[{ label: 'Add another writer', run: () => setWantsAnother(true) }]}>
            {WRITER_TOO_SMALL}
          </Notice>
        )}
        {budget && !budget.isTooSmall && underTest.includes(writer) && (
          <p className="muted small">
            {WRITER_UNDER_TEST}{' '}
            <Button variant="link" onClick={() => setWantsAnother(true)}>
              Add another writer
            </Button>
          </p>
        )}
      </div>
    </Dialog>
  )
}

function Kinds({ value, onChange }: { value: DraftKind[]; onChange: (kinds: DraftKind[]) => void }): ReactElement {
  return (
    <div className="draft-kinds">
      {DRAFT_KINDS.map((kind) => (
        <div key={kind}>
          <Checkbox
            label={DRAFT_TITLES[kind].title}
            value={value.includes(kind)}
            onChange={(isOn) =>
              onChange(DRAFT_KINDS.filter((other) => (other === kind ? isOn : value.includes(other))))
            }
          />
          <Hint text={DRAFT_TITLES[kind].hint} />
        </div>
      ))}
    </div>
  )
}
