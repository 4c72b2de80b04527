export const REPORT_FORMATS = {
  markdown: { title: 'Markdown', extension: 'md' },
  junit: { title: 'JUnit XML', extension: 'xml' },
  csv: { title: 'CSV', extension: 'csv' },
} as const

export type ReportFormat = keyof typeof REPORT_FORMATS

export const REPORT_FORMAT_IDS = Object.keys(REPORT_FORMATS) as ReportFormat[]
