import type { ComponentChildren, VNode } from "preact"
import { href, type Route } from "../model/route.ts"
import type { Step } from "../model/steps.ts"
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
export const StepCard = (props: { readonly step: Step; readonly set: string; readonly number?: number }): VNode => (
  <Card
    to={{ section: "states", item: props.step.address, set: props.set }}
    title={
      <>
        {props.number && <span class="number">{props.number} </span>}
        {props.step.title}
      </>
    }
    badges={props.step.error && <span class="badge failed">Failed</span>}
  >
    <Thumbnail picture={props.step.picture} />
  </Card>
)
