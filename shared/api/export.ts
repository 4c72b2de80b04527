export const exportApi = {}
