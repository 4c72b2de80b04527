/** Limits the requests under way to one endpoint: halved by a 429, and won back slowly by successes. */
export class Throttle {
  #most: number
  #limit: number
  #active = 0
  #halvings = 0
  #waiting: (() => void)[] = []

  constructor(most: number) {
    this.#most = most
    this.#limit = most
  }

  get limit(): number {
    return Math.floor(this.#limit)
  }

  /** Waits for a place, and returns the way to give it back. */
  async enter(): Promise<(wasRateLimited: boolean) => void> {
    if (this.#active < this.limit) this.#active++
    else await new Promise<void>((resolve) => this.#waiting.push(resolve))
    const halvings = this.#halvings
    return (wasRateLimited) => {
      this.#active--
      if (!wasRateLimited) this.#limit = Math.min(this.#most, this.#limit + 1 / (2 * this.#limit))
      // Requests that were already under way when one was refused say nothing new.
      else if (halvings === this.#halvings) [this.#limit, this.#halvings] = [Math.max(1, this.#limit / 2), halvings + 1]
      for (; this.#active < this.limit && this.#waiting.length > 0; this.#active++) this.#waiting.shift()!()
    }
  }
}
