const sections = ["states", "flows", "compare"] as const
const parameters = ["set", "find", "from", "before", "after", "only", "cause", "mode", "review"] as const

/** A view. It is kept in the URL's fragment, so that no host needs rewrite rules. docs/reference/site.md lists them. */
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
  const values = Object.fromEntries(parameters.map((key) => [key, query.get(key) || undefined]))
  const tags = query.getAll("tag").filter((tag) => tag !== "")
  return { ...values, section: section ?? "states", item: (section && item) || undefined, tags }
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

/** The viewer of a state, as opened from another view. Its URL keeps that view's filters, and the way back to it. */
export function openedFrom(origin: Route, address: string, set: string): Route {
  const from = origin.section === "flows" ? ["flows", origin.item].join("/") : origin.section
  const isViewer = origin.section === "states"
  return { ...origin, section: "states", item: address, set, from: isViewer ? origin.from : from }
}

/** The view that the viewer was opened from. A list of one set follows the viewer into the set that it shows now. */
export function viewBehind(viewer: Route): Route {
  const { section, item } = parseRoute(`#/${viewer.from ?? ""}`)
  const route = { ...viewer, section, item, from: undefined, find: undefined }
  return section === "compare" ? { ...route, item: viewer.item, set: undefined } : route
}
