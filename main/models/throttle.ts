/** Limits the requests under way to one endpoint: halved by a 429, and won back slowly by successes. */
export class Throttle {
  #most: number
  #limit: number
  #taken = 0
  #halvings = 0
  #waiting: { places: number; admit: () => void }[] = []

  constructor(most: number) {
    this.#most = most
    this.#limit = most
  }

  get limit(): number {
    return Math.floor(this.#limit)
  }

  /** Waits for a place, and returns the way to give it back. A request that goes `alone` takes every place. */
  async enter(alone = false): Promise<(wasRateLimited: boolean) => void> {
    const places = alone ? this.#most : 1
    await new Promise<void>((admit) => {
      this.#waiting.push({ places, admit })
      this.#admit()
    })
    const halvings = this.#halvings
    return (wasRateLimited) => {
      this.#taken -= places
      if (!wasRateLimited) this.#limit = Math.min(this.#most, this.#limit + 1 / (2 * this.#limit))
      // Requests that were already under way when one was refused say nothing new.
      else if (halvings === this.#halvings) [this.#limit, this.#halvings] = [Math.max(1, this.#limit / 2), halvings + 1]
      this.#admit()
    }
  }

  #admit(): void {
    for (let next; (next = this.#waiting[0]) && (this.#taken === 0 || this.#taken + next.places <= this.limit);) {
      this.#taken += next.places
      this.#waiting.shift()!.admit()
    }
  }
}
