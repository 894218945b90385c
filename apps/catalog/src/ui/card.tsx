import { isStale } from "@drive/capture/browser"
import type { ComponentChildren, VNode } from "preact"
import { href, openedFrom, type Route } from "../model/route.ts"
import type { FlowStep } from "../model/steps.ts"
import { Thumbnail } from "./screen.tsx"

interface Props {
  readonly to: Route
  readonly title: ComponentChildren
  readonly badges?: ComponentChildren
  /** The picture. */
  readonly children: ComponentChildren
}

/** An item of a sheet: a picture over its title and address. */
export const Card = ({ to, title, badges, children }: Props): VNode => (
  <li>
    <a class="card" href={href(to)} data-address={to.item}>
      {children}
      <span class="caption">
        <span class="title">{title}</span>
        {badges}
      </span>
      <code>{to.item}</code>
    </a>
  </li>
)

/** The card of a step, with its number in the flow if it is given one. */
export const StepCard = (props: {
  readonly step: FlowStep
  readonly route: Route
  readonly set: string
  readonly number?: number
}): VNode => (
  <Card
    to={openedFrom(props.route, props.step.address, props.set)}
    title={
      <>
        {props.number && <span class="number">{props.number} </span>}
        {props.step.title}
      </>
    }
    badges={
      <>
        {props.step.error && <span class="badge failed">Failed</span>}
        {isStale(props.step.flow) && <span class="badge stale">stale</span>}
        {props.step.unstable && <span class="badge stale">unstable</span>}
        {props.step.unexpected && <span class="badge stale">unexpected</span>}
      </>
    }
  >
    <Thumbnail picture={props.step.picture} />
  </Card>
)
