/** For processes that reach no other machine. Where this variable names a file, Node takes three times as long to start. */
export const LOOPBACK_ONLY = { NODE_EXTRA_CA_CERTS: '' }
