import { Cloud } from 'lucide-react'
import { useEffect, useRef, useState, type ReactElement } from 'react'
import { messageOf } from '#shared/errors'
import { isOnHub } from '#shared/models/hub'
import { REAL_MODEL_OFFER } from '#shared/models/notices'
import { OFFERED_MODELS } from '#shared/models/offered'
import { PRESETS } from '#shared/models/presets'
import { call } from '../../state/engine'
import { showDialog } from '../../ui/ask'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { Field, TextInput } from '../../ui/fields'
import { Menu, type MenuItems } from '../../ui/menu'
import { Notice } from '../../ui/notice'
import { Hint } from '../../ui/text'
import { askToAddModel } from './add-model'
import { DownloadRow, useFreshDownloads } from './download-row'
import { announceReady, pickLocalModel } from './downloads'
import { ChooseModelFile, MODEL_FILE_FORMS } from './local-fields'

export function offerLocalModels(): Promise<void> {
  return showDialog((close) => <ModelChooser title={REAL_MODEL_OFFER} onChoose={close} onClose={close} />)
}

interface ModelChooserProps {
  title: string
  notice?: string
  /** Called once the model is in the project, and is the one that Run uses. */
  onChoose: () => void
  onClose: () => void
}

export function ModelChooser({ title, notice, onChoose, onClose }: ModelChooserProps): ReactElement {
  const downloads = useFreshDownloads() ?? []
  const [typed, setTyped] = useState('')
  const [error, setError] = useState<string>()
  const field = useRef<HTMLInputElement>(null)
  // A notice asks for another model, and the button that had the focus is gone.
  useEffect(() => {
    if (notice) field.current?.select()
  }, [notice])
  const isOpen = useRef(false)
  useEffect(() => {
    isOpen.current = true
    return () => void (isOpen.current = false)
  }, [])

  const use = async (model: string): Promise<void> => {
    setError(undefined)
    try {
      if (isOnHub(model) && !(await call('downloads.start', { model }))) return
      await call('models.findFile', { model })
    } catch (failure) {
      if (!isOpen.current) throw failure
      return setError(messageOf(failure))
    }
    if (!isOpen.current) announceReady(model)
    else if (pickLocalModel(model)) onChoose()
  }
  const own = typed.trim()
  const models = new Set([...OFFERED_MODELS, ...downloads].map(({ model }) => model))
  const providers: MenuItems = () =>
    PRESETS.map((preset) => ({ label: preset.title, run: async () => (await askToAddModel(preset)) && onChoose() }))
  const footer = (
    <Menu items={providers}>
      <Button icon={Cloud}>Use a provider or a server…</Button>
    </Menu>
  )
  return (
    <Dialog title={title} size="medium" footer={footer} onClose={() => onClose()} onSubmit={() => own && use(own)}>
      <Hint text="These models need no key, and your requests stay here. Each is downloaded once, from Hugging Face, for all your projects. You can close this and go on working meanwhile." />
      {notice && <Notice>{notice}</Notice>}
      <div className="list-box model-list">
        {Array.from(models, (model) => (
          <DownloadRow
            key={model}
            model={model}
            download={downloads.find((other) => other.model === model)}
            onStart={() => use(model)}
          >
            <Button variant={notice ? 'default' : 'primary'} onClick={() => use(model)}>
              Use
            </Button>
          </DownloadRow>
        ))}
      </div>
      <Field label="Or a file of your own">
        <div className="row">
          <TextInput
            ref={field}
            className="mono grow"
            placeholder={MODEL_FILE_FORMS}
            value={typed}
            onChange={setTyped}
          />
          <ChooseModelFile onChoose={use} />
          <Button type="submit" disabled={own === ''}>
            {isOnHub(own) ? 'Download' : 'Use'}
          </Button>
        </div>
      </Field>
      {error && <Notice tone="danger">{error}</Notice>}
    </Dialog>
  )
}
