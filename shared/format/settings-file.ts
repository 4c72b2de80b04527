// Apart from the schemas, so that the command line can find a project without loading zod.
export const SETTINGS_FILE = 'callsheet.yaml'
