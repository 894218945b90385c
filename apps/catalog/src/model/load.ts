import type { Frame } from "@drive/frame"
import { useLayoutEffect, useReducer, useRef } from "preact/hooks"
import { type Picture, screenSizes, setPath, type SiteSet, sourceSet } from "./site.ts"

/** A file of the site. It has neither field while it loads. */
export interface Loaded<A> {
  readonly value?: A | undefined
  readonly error?: string | undefined
}

const results = new Map<string, Loaded<unknown>>()
const requests = new Map<string, Promise<void>>()

async function fetchJson(path: string): Promise<Loaded<unknown>> {
  try {
    // Screens are named after their content. The other files change with each build.
    const response = await fetch(path, { cache: path.startsWith("screens/") ? "default" : "no-cache" })
    return response.ok ? { value: await response.json() } : { error: `${path} gave ${response.status}.` }
  } catch (cause) {
    return { error: `${path} did not load (${String(cause)}).` }
  }
}

/** Fetches a file once. One that failed is tried again when it is next wanted. */
function load(path: string): Promise<void> {
  const request =
    requests.get(path) ??
    fetchJson(path).then((result) => {
      results.set(path, result)
      if (result.error !== undefined) requests.delete(path)
    })
  requests.set(path, request)
  return request
}

/** A JSON file of the site, at once if it has been loaded before. */
export function useJson<A>(path: string | undefined): Loaded<A> {
  const [, refresh] = useReducer((count: number, _: void) => count + 1, 0)
  const result = (results.get(path ?? "") ?? {}) as Loaded<A>
  useLayoutEffect(() => {
    if (path !== undefined && result.value === undefined) void load(path).then(refresh)
  }, [path])
  return result
}

/** The frame of a picture. */
export const useFrame = (picture: Picture | undefined): Frame | undefined => useJson<Frame>(picture?.frame).value

/** A set. While it loads, the one before it stays, so that the page does not flash. */
export function useSet(id: string | undefined): Loaded<SiteSet> {
  const loaded = useJson<SiteSet>(id && setPath(id))
  const shown = useRef(loaded)
  if (id === undefined || (loaded.value ?? loaded.error) !== undefined) shown.current = loaded
  return shown.current
}

/** Enough for all that one key press can reach, twice over. */
const maxImagesAhead = 16
const imagesAhead = new Map<string, HTMLImageElement>()

/** Loads and decodes a picture that the reader may ask for next. */
export function preloadPicture(picture: Picture | undefined): void {
  if (picture === undefined || imagesAhead.has(picture.png)) return
  const image = Object.assign(new Image(), { sizes: screenSizes, srcset: sourceSet(picture) })
  // A picture that fails here fails again, in sight, if it is shown.
  image.decode().catch(() => {})
  imagesAhead.set(picture.png, image)
  for (const key of [...imagesAhead.keys()].slice(0, -maxImagesAhead)) imagesAhead.delete(key)
  void load(picture.frame)
}

/** Loads another set, and its picture of a state. */
export async function preloadState(id: string, address: string): Promise<void> {
  await load(setPath(id))
  const set = results.get(setPath(id))?.value as SiteSet | undefined
  preloadPicture(set?.flows.flatMap(({ states }) => states).find((state) => state.address === address))
}
