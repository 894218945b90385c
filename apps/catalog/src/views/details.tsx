import type { SiteSet } from "@drive/capture/browser"
import { type Frame, frameText } from "@drive/frame"
import type { VNode } from "preact"
import { fileStem, isRepeatable, recaptureCommand, reproduceCommand } from "../model/commands.ts"
import { useKeys } from "../model/keys.ts"
import { load } from "../model/load.ts"
import { deepLink, href, type Route } from "../model/route.ts"
import { nameOf } from "../model/site.ts"
import type { FlowStep } from "../model/steps.ts"
import { Button, Download, LinkButton } from "../ui/controls.tsx"
import { copy, say } from "../ui/copy.tsx"
import { Icon } from "../ui/icon.tsx"
import { SetLabel } from "../ui/set-picker.tsx"

interface Props {
  readonly set: SiteSet
  readonly route: Route
}

function Actions({ set, route, step: { address, flow, picture, error } }: Props & { readonly step: FlowStep }): VNode {
  const copyText = async (): Promise<void> => {
    const { value, error: trouble } = picture
      ? await load<Frame>(picture.frame)
      : { value: undefined, error: "There is no screen." }
    if (value) copy("screen text", frameText(value))
    else say(`Nothing was copied. ${trouble}`)
  }
  const copies = {
    a: () => copy("address", error ? flow.id : address),
    l: () => copy("link", deepLink({ section: "states", item: address, set: set.id, find: route.find })),
    r: () =>
      isRepeatable(set) && copy("command", error ? recaptureCommand(set, flow.id) : reproduceCommand(set, address)),
    t: () => void copyText(),
  }
  useKeys(copies)
  const stem = `${error ? `${flow.id}-failure` : fileStem(address)}.${set.id}`
  return (
    <section class="menu">
      <Button icon="copy" label="Copy address" shortcut="A" onClick={copies.a} />
      <Button icon="link" label="Copy link" shortcut="L" onClick={copies.l} />
      {isRepeatable(set) && (
        <Button
          icon="prompt"
          label={`Copy ${error ? "capture" : "reproduce"} command`}
          shortcut="R"
          onClick={copies.r}
        />
      )}
      {picture && (
        <>
          <Button icon="text" label="Copy screen text" shortcut="T" onClick={copies.t} />
          <Download label="Download PNG" path={picture.png} name={`${stem}.png`} />
          <Download label="Download frame JSON" path={picture.frame} name={`${stem}.frame.json`} />
        </>
      )}
    </section>
  )
}

function Neighbours({ set, route }: Props): VNode {
  const link = (way: "up" | "down", to = way === "up" ? set.above : set.below): VNode | undefined =>
    to && (
      <a key={way} class="button" href={href({ ...route, set: to.id })} aria-label={`Show in ${nameOf(to)}`}>
        <Icon name={way} />
        <SetLabel set={to} />
        <kbd aria-hidden="true">{way === "up" ? "↑" : "↓"}</kbd>
      </a>
    )
  return (
    <section class="menu">
      <h2 class="eyebrow">Revision and theme</h2>
      {link("up")}
      <p class="button current" aria-live="polite">
        <SetLabel set={set} />
      </p>
      {link("down")}
      {set.older && (
        <LinkButton
          icon="swap"
          label={`Compare with ${set.older.label}`}
          to={{ section: "compare", item: route.item, before: set.older.id, after: set.id }}
        />
      )}
    </section>
  )
}

const About = ({
  set,
  step: { flow, tags, picture, normalized },
}: Pick<Props, "set"> & { readonly step: FlowStep }): VNode => (
  <dl class="facts">
    <dt>Flow</dt>
    <dd>
      <a href={href({ section: "flows", item: flow.id, set: set.id })}>{flow.title}</a>
    </dd>
    {tags.length > 0 && <dt>Tags</dt>}
    {tags.length > 0 && (
      <dd class="chips">
        {tags.map((tag) => (
          <a key={tag} class="chip" href={href({ section: "states", set: set.id, tags: [tag] })}>
            {tag}
          </a>
        ))}
      </dd>
    )}
    {picture && <dt>Size</dt>}
    {picture && <dd>{`${picture.cols} × ${picture.rows} cells`}</dd>}
    {set.revision && <dt>Commit</dt>}
    {set.revision && <dd>{set.revision.subject}</dd>}
    {normalized.length > 0 && <dt>Normalised</dt>}
    {normalized.length > 0 && <dd>{[...new Set(normalized.map(({ name }) => name))].join(", ")}</dd>}
  </dl>
)

/** What is beside the viewer's screen: the neighbouring sets, things to copy and save, and facts. */
export const Details = ({ set, route, step }: Props & { readonly step: FlowStep | undefined }): VNode => (
  <>
    <Neighbours set={set} route={route} />
    {step && <Actions set={set} route={route} step={step} />}
    {step && <About set={set} step={step} />}
  </>
)
