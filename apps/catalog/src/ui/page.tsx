import type { ComponentChildren, VNode } from "preact"
import { useLayoutEffect } from "preact/hooks"
import { arrive, currentRoute } from "../model/navigation.ts"

interface Props {
  readonly title: string
  readonly children: ComponentChildren
}

/** The body of a view, which names the tab and places the reader. */
export function Page({ title, layout, children }: Props & { readonly layout: string }): VNode {
  const route = currentRoute.get()
  useLayoutEffect(() => {
    document.title = `${title} · OpenCode catalog`
  }, [title])
  useLayoutEffect(() => arrive(route), [route.section, route.section === "flows" && route.item])
  return (
    <main class={layout} tabIndex={-1}>
      {children}
    </main>
  )
}

/** Says why there is nothing here, and what to do. */
export const Empty = ({ title, children }: Props): VNode => (
  <div class="empty">
    <h2>{title}</h2>
    {children}
  </div>
)

/** A view that has nothing to show. */
export const EmptyPage = ({ title, children }: Props): VNode => (
  <Page title={title} layout="empty">
    <h1>{title}</h1>
    {children}
  </Page>
)

/** A titled part of a list, with the number of its items. */
export const Group = ({ title, count, children }: Props & { readonly count: number }): VNode => (
  <section class="group">
    <h2>
      <span>{title}</span> <span class="count">{count}</span>
    </h2>
    {children}
  </section>
)
