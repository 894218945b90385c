import {
  describeStaleness,
  failureAddress,
  isStale,
  type Picture,
  type SetName,
  type SiteSet,
} from "@drive/capture/browser"
import { findText } from "@drive/frame"
import type { VNode } from "preact"
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks"
import { useKeys } from "../model/keys.ts"
import { preloadPicture, preloadState, useFrame } from "../model/load.ts"
import { navigate } from "../model/navigation.ts"
import { useNoteTaking } from "../model/note-taking.ts"
import { href, type Route, viewBehind } from "../model/route.ts"
import { queryPatterns } from "../model/search.ts"
import { nameOf } from "../model/site.ts"
import { setSteps, type FlowStep, withTags } from "../model/steps.ts"
import { Button, LinkButton } from "../ui/controls.tsx"
import { Failure } from "../ui/failure.tsx"
import { type Mark, Marks } from "../ui/marks.tsx"
import { Empty, Page } from "../ui/page.tsx"
import { gridStyle, Screen, Thumbnail } from "../ui/screen.tsx"
import { Details } from "./details.tsx"
import { AddNote, Notes } from "./notes.tsx"
import { NoteLayer } from "./pins.tsx"

interface Props {
  readonly set: SiteSet
  readonly route: Route
  readonly address: string
}

function FoundText({ picture, query }: { readonly picture: Picture; readonly query: string }): VNode {
  const frame = useFrame(picture).value
  const found =
    (frame &&
      queryPatterns(query)
        .map((pattern) => findText(frame, pattern))
        .find(({ length }) => length > 0)) ??
    []
  return <Marks size={picture} marks={found.map((run): Mark => ({ ...run, kind: "found" }))} />
}

function Missing({ set, route, address }: Props): VNode {
  const failed = set.flows.find(({ id, error }) => error !== undefined && address.startsWith(`${id}/`))
  return (
    <Empty title={`Not in ${nameOf(set)}`}>
      <p>
        {failed
          ? "Its flow failed in this set, and did not reach it."
          : "This set has no such state. Another revision or theme may."}
      </p>
      {failed && (
        <a class="button" href={href({ ...route, item: failureAddress(failed) })}>
          See the failure
        </a>
      )}
    </Empty>
  )
}

/** Why a state's screen may not be what it should be. */
const Doubts = ({ step: { flow, title, unexpected, unstable } }: { readonly step: FlowStep }): VNode => (
  <>
    {isStale(flow) && <p class="notice">Stale: {describeStaleness(flow)}.</p>}
    {unexpected && <p class="notice">Expected but not found: {unexpected}</p>}
    {unstable && <p class="notice">Unstable. Played again, its flow gave this screen:</p>}
    {unstable && <Screen picture={unstable} label={`${title}, played again`} />}
  </>
)

function Filmstrip({ steps, route }: { readonly steps: ReadonlyArray<FlowStep>; readonly route: Route }): VNode {
  const list = useRef<HTMLOListElement>(null)
  useLayoutEffect(() => {
    const current = list.current?.querySelector<HTMLElement>("[aria-current=step]")
    // `scrollIntoView` would move the page too.
    if (current) list.current?.scrollTo(current.offsetLeft - (list.current.clientWidth - current.clientWidth) / 2, 0)
  }, [route.item])
  return (
    <ol ref={list} class="filmstrip" aria-label="Steps">
      {steps.map(({ address, title, picture, error }, index) => (
        <li key={address}>
          <a
            class="card"
            href={href({ ...route, item: address })}
            title={title}
            aria-current={address === route.item ? "step" : undefined}
          >
            <Thumbnail picture={picture} />
            <span class={error ? "title failed" : "title"}>
              <span class="number">{index + 1}</span> {title}
            </span>
          </a>
        </li>
      ))}
    </ol>
  )
}

/** One state, large. Left and right move through steps, and up and down through sets. */
export function Viewer(props: Props): VNode {
  const { set, route, address } = props
  const [zoomed, setZoomed] = useState(false)
  // A search may lead to a state outside of the filter. The way on from it leads back in.
  const filtered = new Set(withTags(setSteps(set), route.tags).map((each) => each.address))
  const steps = setSteps(set).filter((each) => filtered.has(each.address) || each.address === address)
  const index = steps.findIndex((each) => each.address === address)
  const siblings = steps.filter(({ flow }) => address.startsWith(`${flow.id}/`))
  const step = steps[index]
  const [previous, next] = step ? [steps[index - 1], steps[index + 1]] : [siblings.at(-1), siblings[0]]
  const toStep = (to: FlowStep | undefined): Route | undefined => to && { ...route, item: to.address }
  const toSet = (to: SetName | undefined): Route | undefined => to && { ...route, set: to.id }
  const back = viewBehind({ ...route, set: set.id })
  useKeys({
    ArrowLeft: ({ repeat }) => navigate(toStep(previous), repeat),
    ArrowRight: ({ repeat }) => navigate(toStep(next), repeat),
    ArrowUp: ({ repeat, shiftKey }) => navigate(toSet(shiftKey ? set.newer : set.above), repeat),
    ArrowDown: ({ repeat, shiftKey }) => navigate(toSet(shiftKey ? set.older : set.below), repeat),
    Escape: () => navigate(back),
    z: () => setZoomed(!zoomed),
  })
  useEffect(() => {
    for (const near of [next, previous]) preloadPicture(near?.picture)
    for (const near of [set.below, set.above, set.older, set.newer]) if (near) void preloadState(near.id, address)
  }, [set, address])
  const { title = address, picture, error } = step ?? {}
  const taking = useNoteTaking({ after: set }, address, { after: useFrame(picture).value })
  const counted = route.tags?.length ? steps : siblings
  return (
    <Page title={title} layout="viewer">
      <div class="toolbar">
        <LinkButton icon="back" label="Back" shortcut="Esc" compact to={back} />
        <div class="lines">
          <h1 aria-live="polite">{title}</h1>
          <code class="muted">{address}</code>
        </div>
        {route.tags?.map((tag) => (
          <span key={tag} class="badge" title="Stepping stays within this tag">
            {tag}
          </span>
        ))}
        <div class="pager">
          {picture && <AddNote taking={taking} />}
          <Button
            icon="zoom"
            label="Actual size"
            shortcut="Z"
            compact
            pressed={zoomed}
            onClick={() => setZoomed(!zoomed)}
          />
          <LinkButton icon="left" label="Previous step" shortcut="←" compact to={toStep(previous)} />
          {step && <span class="count">{`${counted.indexOf(step) + 1} of ${counted.length}`}</span>}
          <LinkButton icon="right" label="Next step" shortcut="→" compact to={toStep(next)} />
        </div>
      </div>
      <div class="stage" data-zoomed={zoomed} tabIndex={zoomed ? 0 : undefined} data-arrows={zoomed || undefined}>
        {picture && (
          <div class="frame" style={gridStyle(picture)}>
            <Screen picture={picture} label={`${title} in ${nameOf(set)}`}>
              {route.find && <FoundText picture={picture} query={route.find} />}
              <NoteLayer taking={taking} side="after" size={picture} start={undefined} focused />
            </Screen>
          </div>
        )}
        {step === undefined && <Missing {...props} />}
        {step && !picture && <Empty title="There is no last screen">OpenCode did not get as far as drawing one.</Empty>}
      </div>
      <Filmstrip steps={siblings} route={route} />
      <div class="panel">
        {error && <Failure error={error} />}
        {step && <Doubts step={step} />}
        <Notes reviewed={{ after: set }} taking={taking} />
        <Details set={set} route={route} step={step} />
      </div>
    </Page>
  )
}
