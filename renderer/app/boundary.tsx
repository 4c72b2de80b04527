import { Bug } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { messageOf } from '#shared/errors'
import { Button } from '../ui/button'
import { Empty } from '../ui/notice'

interface Props {
  /** A new value tries again. */
  resetKey?: unknown
  children: ReactNode
}

/** Keeps a fault in one pane from blanking the window. */
export class Boundary extends Component<Props, { error?: string }> {
  override state: { error?: string } = {}

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: messageOf(error) }
  }

  override componentDidUpdate({ resetKey }: Props): void {
    if (resetKey !== this.props.resetKey && this.state.error !== undefined) this.#retry()
  }

  #retry = (): void => this.setState({ error: undefined })

  override render(): ReactNode {
    if (this.state.error === undefined) return this.props.children
    return (
      <Empty
        icon={Bug}
        title="This part could not be shown"
        hint={`Your edits are safe. The fault: ${this.state.error}`}
      >
        <Button onClick={this.#retry}>Try again</Button>
      </Empty>
    )
  }
}
