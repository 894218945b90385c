/** Mixes text into 32 bits. */
function mix(start: number, text: string): number {
  let hash = start
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35)
  return (hash ^ (hash >>> 16)) >>> 0
}

/**
 * Random numbers that are looked up by name, where a generator would give them in turn. So one choice does not move
 * those after it, and an option that comes or goes changes a choice only if it is the one chosen.
 */
export class SeededRandom {
  constructor(readonly seed: number) {}

  /** Numbers of their own for some part of the work. */
  for(name: string | number): SeededRandom {
    return new SeededRandom(mix(mix(0x811c9dc5, String(this.seed)), `/${name}`))
  }

  /** Between 0 and 1, and neither. */
  fraction(name: string): number {
    return (this.for(name).seed + 0.5) / 2 ** 32
  }

  /** One of a list that is not empty. */
  pick<A>(name: string, items: ReadonlyArray<A>): A {
    return items[Math.floor(this.fraction(name) * items.length)] as A
  }

  /** One of some options, each as often as its weight says. None, if no weight is over 0. */
  draw<A extends { readonly name: string }>(options: ReadonlyArray<A>, weigh: (option: A) => number): A | undefined {
    let winner: A | undefined
    let soonest = Infinity
    for (const option of options) {
      const arrival = -Math.log(this.fraction(option.name)) / Math.max(weigh(option), 0)
      if (arrival < soonest) [winner, soonest] = [option, arrival]
    }
    return winner
  }
}
