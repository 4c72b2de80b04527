import './welcome.css'
import { ArrowRight, Folder, FolderGit2, FolderOpen, Plus, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { useApp } from '../state/app'
import { call } from '../state/engine'
import { loadAppState, switchProject } from '../state/open-project'
import { Button, IconButton } from '../ui/button'
import logo from '../ui/logo.svg'
import { Notice } from '../ui/notice'
import { attempt } from '../ui/toast'
import { runCommand } from './commands'

export function Welcome(): ReactElement {
  const { examples, recent, launchError } = useApp()
  return (
    <main className="welcome">
      <div className="stack welcome-intro">
        <img src={logo} alt="" />
        <h1>Callsheet</h1>
        <p className="welcome-pitch">See why a model gets your tools wrong, and prove a better wording.</p>
        <button type="button" className="row example welcome-lead" onClick={() => runCommand('sources.link')}>
          <FolderGit2 aria-hidden />
          <span className="grow">
            <strong>Use the tools in my code</strong>
            <span>TypeScript, Python, MCP or OpenAPI</span>
          </span>
          <ArrowRight aria-hidden />
        </button>
        <div className="row">
          <Button icon={Plus} onClick={() => runCommand('project.new')}>
            New project
          </Button>
          <Button icon={FolderOpen} onClick={() => runCommand('project.open')}>
            Open folder
          </Button>
        </div>
        {launchError && <Notice tone="danger">{launchError}</Notice>}
        <section className="welcome-recent">
          <h2 className="eyebrow">Recent</h2>
          {recent.length === 0 && <p className="muted">Projects that you open will be listed here.</p>}
          {recent.slice(0, 6).map(({ dir, name }) => (
            <div key={dir} className="row tight">
              <button
                type="button"
                className="sidebar-row grow"
                title={dir}
                onClick={() => void attempt(() => switchProject(() => call('project.open', { dir })))}
              >
                <Folder aria-hidden />
                <span className="sidebar-label ellipsis">{name}</span>
                <span className="muted small ellipsis">{dir}</span>
              </button>
              <IconButton
                isSmall
                icon={X}
                label={`Remove ${name} from the list`}
                onClick={() => call('app.forget', { dir }).then(loadAppState)}
              />
            </div>
          ))}
        </section>
      </div>
      <section className="stack">
        <div>
          <h2 className="eyebrow">Start from an example</h2>
          <p className="muted">Each runs at once, with no key and no network.</p>
        </div>
        {examples.map(({ id, name, summary }) => (
          <button
            key={id}
            type="button"
            className="row example"
            onClick={() => void attempt(() => switchProject(() => call('project.openExample', { id })))}
          >
            <span className="grow">
              <span className="row">
                <strong>{name}</strong>
                <code className="muted">{id}</code>
              </span>
              <span className="muted">{summary}</span>
            </span>
            <ArrowRight aria-hidden />
          </button>
        ))}
      </section>
    </main>
  )
}
