/** An error breaks a request or a case. A warning probably misleads a model. A hint is advice worth an A/B test. */
export const SEVERITIES = ['error', 'warning', 'hint'] as const
export type Severity = (typeof SEVERITIES)[number]

type Rule = [severity: Severity, reason: string]

const CATALOGUE = {
  'no-purpose': ['warning', 'The description is most of what a model has to choose a tool by.'],
  'repeats-name': ['warning', 'The model already sees the name, so saying it again costs tokens and adds nothing.'],
  'no-when-to-use': ['hint', 'A model matches requests to tools. Naming the requests saves it a guess.'],
  'no-when-not': ['hint', 'A tool with no stated limit draws calls for requests that only resemble its own.'],
  'no-returns': ['hint', 'A model that knows what comes back can tell whether one call will answer the request.'],
  'no-example': ['hint', 'One example settles spelling, language and level of detail at once.'],
  'vague-name': ['warning', 'A name is read first, and one that fits anything helps with nothing.'],
  'similar-tools': ['warning', 'A model that is offered both has little to tell them apart by.'],
  'unknown-parameter': ['warning', 'A model may send the parameter that it read about, and the call is then wrong.'],

  'undescribed-parameter': ['warning', 'With only a name to go by, a model guesses what to send.'],
  'parameter-repeats-name': ['hint', 'The model already sees the name. It lacks the form of a good value.'],
  'untyped-parameter': ['warning', 'With no type, 5 and "5" are both valid, and the body gets either.'],
  'no-format': ['warning', 'A model may send "tomorrow", "3/2/26" or "2026-03-02" unless it is told which.'],
  'no-unit': ['warning', 'A number in the wrong unit is valid, so nothing catches the mistake.'],
  'no-range': ['warning', 'A model cannot know whether 5% is 5 or 0.05, or whether a scale ends at 5 or 100.'],
  'no-allowed-values': ['hint', 'A model invents its own spelling of a choice unless it sees the choices.'],
  'values-only-in-prose': ['warning', 'An enum is checked, and some providers enforce it. Prose is only read.'],
  'contradicts-enum': ['warning', 'A model that follows the description makes a call that the schema refuses.'],
  'contradicts-default': [
    'warning',
    'A model leaves a parameter out trusting the description, and gets another value.',
  ],

  'broken-schema': ['error', 'One bad tool fails the whole request, with every other tool in it.'],
  'misspelt-keyword': ['warning', 'JSON Schema ignores a keyword that it does not know, without a word.'],
  'impossible-value': ['error', 'The schema offers what it then refuses, so such calls always fail.'],
  'undefined-required': ['error', 'The model must send a key of which it is told nothing.'],
  'invalid-default': ['error', 'The body gets a value that the schema forbids, and a model that copies it is refused.'],
  'invalid-example': ['error', 'Models copy examples, and a call that copies this one is refused.'],
  'endless-pattern': ['error', 'A pattern that backtracks without end hangs whatever validates a call.'],

  'tool-name': ['error', 'A provider that refuses one name refuses the whole request.'],
  'too-many-tools': ['warning', 'A provider refuses a request with more tools than its limit.'],
  'array-without-items': ['warning', 'OpenAI and Gemini have refused arrays that do not say what they hold.'],
  'long-description': ['warning', 'OpenAI has refused descriptions of more than 1,024 characters.'],
  'strict-schema': ['error', 'With `strict: true`, a provider takes only a part of JSON Schema.'],
  'root-union': ['warning', 'Anthropic takes no union at the root of a schema.'],
  'property-name': ['warning', 'Anthropic has refused such names of parameters.'],
  'unsupported-keyword': ['warning', 'Gemini’s own schema lacks this, so it may be refused or ignored.'],
  'unsupported-reference': ['warning', 'Kimi has refused any `$ref` but a bare one into `$defs`.'],
  'dropped-keyword': ['warning', 'Ollama passes on only the type, description, enum and parts of a parameter.'],
  'unsupported-pattern': ['warning', 'llama.cpp turns a pattern into a grammar, and may refuse this one.'],

  'untested-tool': ['hint', 'No run can show that a change of wording broke this tool.'],
  'no-negative-case': ['hint', 'Without one, a wording that makes the model call on every request looks perfect.'],
  'unmeetable-expectation': ['error', 'The case fails whatever the model does, and the model gets the blame.'],

  'unhelpful-error': ['warning', 'The message is all that the model has to mend its call, or to tell the user why.'],
  'raw-dump': ['warning', 'Every later turn pays for the whole result, and the answer is easily lost in it.'],

  'unknown-rule': ['warning', 'The rule that was meant is still on.'],
} satisfies Record<string, Rule>

export type RuleId = keyof typeof CATALOGUE
export const RULE_IDS = Object.keys(CATALOGUE) as RuleId[]

export function severityOf(rule: RuleId): Severity {
  return CATALOGUE[rule][0]
}

/** True where a rule only guesses what a text lacks, which a run can tell for certain. */
export function isGuess(rule: RuleId): boolean {
  return ['no-purpose', 'repeats-name', 'vague-name', 'no-format', 'no-unit', 'no-range'].includes(rule)
}

/** True where a rule says the same of every parameter in code that was never written for a model. */
export function isRepetitive(rule: RuleId): boolean {
  return rule === 'undescribed-parameter' || rule === 'untyped-parameter'
}

/** Why a rule's findings matter. */
export function reasonOf(rule: RuleId): string {
  return CATALOGUE[rule][1]
}
