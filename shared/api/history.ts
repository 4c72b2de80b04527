export const historyApi = {}
