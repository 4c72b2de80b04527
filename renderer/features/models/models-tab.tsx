import { Cloud, Cpu, FlaskConical, Link, ScrollText, Server } from 'lucide-react'
import type { ReactElement } from 'react'
import { defaultsOf, MOCK_NOTICE, modelLabel, type ModelSettings } from '#shared/format/settings'
import { localModelName, REAL_MODEL_OFFER } from '#shared/models/notices'
import { baseUrlOf, PRESETS } from '#shared/models/presets'
import { listNames } from '#shared/text'
import { openPage } from '../../state/navigation'
import { useProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { Button } from '../../ui/button'
import { Menu } from '../../ui/menu'
import { Notice } from '../../ui/notice'
import { PageBody, Section } from '../../ui/page'
import { Badge } from '../../ui/text'
import { MissingSecretBadge } from '../secrets/secret-input'
import { modelMenu, modelPage } from './actions'
import { askToAddModel } from './add-model'
import { offerLocalModels } from './model-chooser'

const BUILT_IN = [
  { id: 'mock', icon: FlaskConical, summary: MOCK_NOTICE },
  { id: 'script', icon: ScrollText, summary: 'Plays the turns that a case scripts, to test tools and expectations.' },
]

export function ModelsTab(): ReactElement {
  const settings = useProject((project) => project.settings)
  const { data: offer } = useQuery('models.offer', {}, settings.models)
  const defaultBadge = (id: string): ReactElement | false => defaultsOf(settings).model === id && <Badge>Default</Badge>
  return (
    <PageBody>
      {offer && (
        <Notice
          tone="accent"
          actions={[{ label: 'Make a model', run: () => addOffered(offer.model) }]}
        >{`Found ${listNames(offer.variables)}.`}</Notice>
      )}
      <Section title="In this project">
        <div className="list-box model-list">
          {Object.entries(settings.models ?? {}).map(([id, model]) => (
            <div key={id} className="row">
              <button type="button" className="row grow model-row" onClick={() => openPage(modelPage(id))}>
                <Cpu className="muted" aria-hidden />
                <Summary title={id} text={whereIs(model)} />
                {model.apiKeyEnv && <MissingSecretBadge name={model.apiKeyEnv} />}
                {defaultBadge(id)}
              </button>
              <Menu items={modelMenu(id)} />
            </div>
          ))}
          {BUILT_IN.map(({ id, icon: Icon, summary }) => (
            <div key={id} className="row model-row">
              <Icon className="muted" aria-hidden />
              <Summary title={modelLabel(id)} text={summary} />
              {defaultBadge(id)}
            </div>
          ))}
        </div>
      </Section>
      <Section title="Add a model">
        <div className="row wrap">
          <Button icon={Cpu} onClick={offerLocalModels}>
            {REAL_MODEL_OFFER}
          </Button>
          <span className="muted small">No key, and no server to set up.</span>
        </div>
        {(['Hosted', 'Self-hosted'] as const).map((group) => (
          <div key={group} className="field" role="group" aria-label={group}>
            <span className="group-label">{group}</span>
            <div className="presets">
              {PRESETS.filter((preset) => preset.group === group).map((preset) => (
                <Button
                  key={preset.id}
                  icon={preset.id === 'custom' ? Link : group === 'Hosted' ? Cloud : Server}
                  onClick={() => askToAddModel(preset)}
                >
                  {preset.title}
                </Button>
              ))}
            </div>
          </div>
        ))}
      </Section>
    </PageBody>
  )
}

function addOffered(settings: ModelSettings): Promise<boolean> {
  return askToAddModel({ id: settings.model || 'openai', title: 'From your variables', settings })
}

function whereIs(model: ModelSettings): string {
  if (model.provider === 'local') return `${localModelName(model.model)} on this machine`
  return `${model.model} at ${new URL(baseUrlOf(model)).host}`
}

function Summary({ title, text }: { title: string; text: string }): ReactElement {
  return (
    <span className="grow model-summary">
      <strong className="ellipsis">{title}</strong>
      <span className="muted small">{text}</span>
    </span>
  )
}
