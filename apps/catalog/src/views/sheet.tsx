import { plural, type SiteSet } from "@drive/capture/browser"
import type { VNode } from "preact"
import { href, type Route } from "../model/route.ts"
import { countTags, groupByTag, setSteps, type FlowStep, withTags } from "../model/steps.ts"
import { useSetting } from "../model/storage.ts"
import { StepCard } from "../ui/card.tsx"
import { Choices } from "../ui/controls.tsx"
import { Empty, Group, Page } from "../ui/page.tsx"
import { OutdatedNotes } from "./notes.tsx"

const sizes = [
  ["small", "Small"],
  ["medium", "Medium"],
  ["large", "Large"],
] as const

/** The tags of the steps that are shown. Each narrows the sheet further, or widens it again. */
function Tags({ steps, route }: { readonly steps: ReadonlyArray<FlowStep>; readonly route: Route }): VNode {
  const chosen = route.tags ?? []
  const others = countTags(steps).filter(([tag]) => !chosen.includes(tag))
  return (
    <nav class="chips" aria-label="Tags">
      <a class="chip" href={href({ ...route, tags: [] })} aria-current={chosen.length === 0}>
        All
      </a>
      {[...chosen.map((tag) => [tag, steps.length] as const), ...others].map(([tag, count]) => {
        const tags = chosen.includes(tag) ? chosen.filter((each) => each !== tag) : [...chosen, tag]
        return (
          <a key={tag} class="chip" href={href({ ...route, tags })} aria-current={chosen.includes(tag)}>
            {tag} <span class="count">{count}</span>
          </a>
        )
      })}
    </nav>
  )
}

/** What a set holds and where it came from. */
export function SetFacts({ set }: { readonly set: SiteSet }): VNode {
  const states = set.flows.reduce((sum, flow) => sum + flow.states.length, 0)
  const failures = set.flows.filter(({ error }) => error !== undefined).length
  return (
    <p class="muted">
      {plural(states, "state")} in {plural(set.flows.length, "flow")}, captured from OpenCode {set.label}
      {set.revision && <>: {set.revision.subject}</>}{" "}
      {failures > 0 && (
        <a class="badge failed" href={href({ section: "states", set: set.id, tags: ["capture failed"] })}>
          {plural(failures, "flow")} failed
        </a>
      )}
    </p>
  )
}

/** The contact sheet: every state of a set, grouped and filtered by tag. */
export function Sheet({ set, route }: { readonly set: SiteSet; readonly route: Route }): VNode {
  const [size, setSize] = useSetting("size", ["medium", "small", "large"])
  const steps = withTags(setSteps(set), route.tags)
  return (
    <Page title="States" layout="list">
      <div class="heading">
        <div>
          <h1>States</h1>
          <SetFacts set={set} />
        </div>
        <div class="sizes">
          <Choices label="Thumbnail size" choices={sizes} value={size} onChoose={setSize} />
        </div>
      </div>
      <Tags steps={steps} route={route} />
      <OutdatedNotes sets={{ after: set }} />
      {groupByTag(steps).map(([tag, group]) => (
        <Group key={tag} title={tag} count={group.length}>
          <ul class="sheet" data-size={size}>
            {group.map((step) => (
              <StepCard key={step.address} step={step} route={route} set={set.id} />
            ))}
          </ul>
        </Group>
      ))}
      {steps.length === 0 && (
        <Empty title="No state has all of these tags">
          <a class="button" href={href({ ...route, tags: [] })}>
            Show all states
          </a>
        </Empty>
      )}
    </Page>
  )
}
