export { createProject, listExamples } from '../project/create'
