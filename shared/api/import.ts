export const importApi = {}
