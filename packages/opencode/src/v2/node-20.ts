// The event streams of OpenCode's v2 client call this, which Node 20 lacks.
if (typeof Promise.withResolvers !== "function") {
  Promise.withResolvers = <A>(): PromiseWithResolvers<A> => {
    let settlers: object = {}
    const promise = new Promise<A>((resolve, reject) => (settlers = { resolve, reject }))
    return { promise, ...settlers } as PromiseWithResolvers<A>
  }
}
