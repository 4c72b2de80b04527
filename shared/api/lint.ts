export const lintApi = {}
