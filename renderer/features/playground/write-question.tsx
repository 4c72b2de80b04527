import type { ReactElement } from 'react'
import type { WriteQuestion } from '#shared/api/playground'
import { toJson } from '#shared/json-text'
import { Button } from '../../ui/button'
import { Prose } from '../../ui/text'
import { answer } from './chat'

/** The arguments are shown whole, since they are what the user agrees to. */
export function WriteQuestionCard({ question: { name, args } }: { question: WriteQuestion }): ReactElement {
  return (
    <div className="write-question stack tight" role="group" aria-label="A call that may write">
      <p role="alert">
        <Prose text={`The model wants to call \`${name}\`, which may write.`} />
      </p>
      <pre>{toJson(args, 2)}</pre>
      <div className="row">
        {/* The second click of a double click would land on the next question. */}
        <Button isSmall variant="primary" onClick={({ detail }) => (detail < 2 ? answer(true) : undefined)}>
          Carry it out
        </Button>
        <Button isSmall onClick={() => answer(false)}>
          Hold it
        </Button>
      </div>
    </div>
  )
}
