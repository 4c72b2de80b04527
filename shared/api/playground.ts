export const playgroundApi = {}

export type PlaygroundEvent = never
