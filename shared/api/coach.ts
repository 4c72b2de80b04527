export const coachApi = {}
