/** Responses that wait for a request, and requests that wait for a response. One of the two is always empty. */
export interface Queue<Request, Response> {
  readonly responses: ReadonlyArray<Response>
  readonly requests: ReadonlyArray<Request>
  /** Whether a handler takes the requests that find no response. */
  readonly serving: boolean
}

/** What can happen to a queue. */
export type QueueEvent<Request, Response> =
  | { readonly type: "queue" | "withdraw"; readonly response: Response }
  | { readonly type: "request" | "hangUp"; readonly request: Request }
  | { readonly type: "serve" }

/** A request to answer now: with a response, or else by the handler. */
export interface Match<Request, Response> {
  readonly request: Request
  readonly response: Response | undefined
}

function apply<Q, R>(queue: Queue<Q, R>, event: QueueEvent<Q, R>): Queue<Q, R> {
  switch (event.type) {
    case "queue":
      return { ...queue, responses: [...queue.responses, event.response] }
    case "withdraw":
      return { ...queue, responses: queue.responses.filter((response) => response !== event.response) }
    case "request":
      return { ...queue, requests: [...queue.requests, event.request] }
    case "hangUp":
      return { ...queue, requests: queue.requests.filter((request) => request !== event.request) }
    case "serve":
      return { ...queue, serving: true }
  }
}

/** The queue after an event, and the requests that can be answered because of it, oldest first. */
export function step<Q, R>(queue: Queue<Q, R>, event: QueueEvent<Q, R>): [Queue<Q, R>, ReadonlyArray<Match<Q, R>>] {
  const { requests, responses, serving } = apply(queue, event)
  const count = serving ? requests.length : Math.min(requests.length, responses.length)
  return [
    { requests: requests.slice(count), responses: responses.slice(count), serving },
    requests.slice(0, count).map((request, at) => ({ request, response: responses[at] })),
  ]
}
