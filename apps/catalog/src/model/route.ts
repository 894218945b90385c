const sections = ["states", "flows", "compare"] as const
const parameters = ["set", "find", "before", "after", "only", "mode"] as const

/** A view. It is kept in the URL's fragment, so that no host needs rewrite rules. */
export interface Route extends Partial<Record<(typeof parameters)[number], string>> {
  readonly section: (typeof sections)[number]
  /** A state's address, or a flow's id. */
  readonly item?: string | undefined
  readonly tags?: ReadonlyArray<string> | undefined
}

/** The view of a fragment. What it does not understand leads to the contact sheet. */
export function parseRoute(hash: string): Route {
  const [, name, item, search] = /^#\/([^/?]*)\/?([^?]*)\??(.*)/.exec(hash) ?? []
  const query = new URLSearchParams(search)
  const section = sections.find((each) => each === name)
  const values = Object.fromEntries(parameters.map((key) => [key, query.get(key) ?? undefined]))
  return { ...values, section: section ?? "states", item: (section && item) || undefined, tags: query.getAll("tag") }
}

/** The fragment of a view. */
export function href(route: Route): string {
  const query = new URLSearchParams()
  for (const key of parameters) if (route[key]) query.set(key, route[key])
  for (const tag of route.tags ?? []) query.append("tag", tag)
  return `#/${route.section}${route.item ? `/${route.item}` : ""}${query.size > 0 ? `?${query.toString()}` : ""}`
}

/** The whole URL of a view. */
export const deepLink = (route: Route): string => new URL(href(route), location.href).href
