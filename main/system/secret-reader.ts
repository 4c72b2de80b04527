/** What a request needs of the secrets. Exported code reads them from its environment. */
export interface SecretReader {
  require(name: string): string
  fill(text: string): string
  mask(text: string): string
}
