// What a tool is for, in a user's words. Every request that is drafted for it starts from this.
import { copies, isIdentifier } from '#shared/draft/doubts'
import type { Gist } from '#shared/draft/report'
import type { Project } from '#shared/format/project'
import { definitionOf, type Definition } from '#shared/format/tool'
import { toJson } from '#shared/json-text'
import { spaced } from '#shared/lint/prose'
import { clip } from '#shared/text'
import { namesExampleSubject } from './phrases'
import { askGist, askOtherWords, type Question } from './prompts'

/** Resolves to undefined where the writer's reply cannot be used. */
type Ask = <Answer>(question: Question<Answer>) => Promise<Answer | undefined>

export async function writeGist(project: Project, id: string, language: string, ask: Ask): Promise<Gist> {
  const definition = definitionOf(id, project.tools[id] ?? {})
  const { name, description } = definition
  let written = await ask(askGist(project, id, language))
  if (written && echoesExample(written, definition)) written = await ask(askGist(project, id, language, false))
  const gist = written ?? { goal: clip(description || spaced(name), 100), topic: spaced(name) }
  // No user says "desiredDate".
  if (isIdentifier(gist.topic) && toJson(definition).includes(toJson(gist.topic))) gist.topic = spaced(name)
  // Every request would take over its words, and be set aside for them.
  if (written && copies(gist.goal, definition))
    gist.goal = (await ask(askOtherWords(gist.goal, language)))?.goal ?? gist.goal
  return gist
}

/** A small model that is told little of a tool takes its subject from the example. */
function echoesExample(gist: Gist, definition: Definition): boolean {
  return namesExampleSubject(toJson(gist)) && !namesExampleSubject(spaced(toJson(definition)))
}
