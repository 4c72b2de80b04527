import { Check, CircleAlert, LoaderCircle, Moon, PencilLine, Square, Sun, SunMoon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { themeSchema } from '#shared/api/app'
import { count, formatNumber } from '#shared/text'
import { setTheme, useApp } from '../state/app'
import { useSaving } from '../state/saving'
import { Menu } from '../ui/menu'
import { runCommand } from './commands'
import { partsOf } from './feature'
import { renderParts } from './slot'

export const THEMES = {
  system: { icon: SunMoon, label: 'Follow the system' },
  light: { icon: Sun, label: 'Light' },
  dark: { icon: Moon, label: 'Dark' },
}

/** Its items, buttons or not, have the class `status-item`. */
export function StatusBar(): ReactElement {
  return (
    <footer className="status-bar">
      <SaveState />
      {renderParts(partsOf('statusItems'), {})}
      <span className="grow" />
      <JobState />
      <ThemeMenu />
    </footer>
  )
}

function SaveState(): ReactElement {
  const { isSaved, error } = useSaving()
  const [Icon, text] = error ? [CircleAlert, 'Not saved'] : isSaved ? [Check, 'Saved'] : [PencilLine, 'Saving']
  return (
    <span className="status-item save-state">
      <Icon aria-hidden />
      {text}
    </span>
  )
}

function JobState(): ReactNode {
  const job = useApp((state) => state.job)
  if (!job) return null
  const { done = 0, planned = 0, tokens = 0, stage, notice } = job.progress ?? {}
  return (
    <>
      <span className="status-item ellipsis">{notice ?? stage}</span>
      {tokens > 0 && <span className="status-item">{count(tokens, 'token')}</span>}
      <span className="status-item">
        {/* Once the bar moves it says enough, and an animation would cost every frame of a long run. */}
        {done === 0 && <LoaderCircle className="spin" aria-hidden />}
        {job.title} {planned > 0 && `${formatNumber(done)} of ${formatNumber(planned)}`}
        {planned > 0 && <progress aria-label={job.title} value={done} max={planned} />}
      </span>
      <button type="button" className="status-item" onClick={() => void runCommand('run.stop')}>
        <Square aria-hidden />
        Stop
      </button>
    </>
  )
}

function ThemeMenu(): ReactElement {
  const theme = useApp((state) => state.theme)
  const Icon = THEMES[theme].icon
  return (
    <Menu
      items={() =>
        themeSchema.options.map((option) => ({
          label: THEMES[option].label,
          isChecked: option === theme,
          run: () => setTheme(option),
        }))
      }
    >
      <button type="button" className="status-item" aria-label="Theme" title="Theme">
        <Icon aria-hidden />
      </button>
    </Menu>
  )
}
