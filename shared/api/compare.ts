export const compareApi = {}
