export const CALL_CHANNEL = 'callsheet:call'
export const EVENT_CHANNEL = 'callsheet:event'

/** Monaco needs inline styles. Nothing else may be inline, evaluated, or loaded from elsewhere. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')
