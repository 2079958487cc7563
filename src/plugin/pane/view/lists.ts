import { day, grouped, projectName } from "../../views/words.ts"
import type { Button, Paragraph } from "../reply.ts"
import { line } from "./blocks.ts"
import type { PaneContext } from "./context.ts"

const CARDS_A_PAGE = 30

export interface Paged<A> {
  readonly items: ReadonlyArray<A>
  readonly page: number
  /** `31–60 of 75`, when there is more than one page. */
  readonly range: string | undefined
  readonly buttons: ReadonlyArray<Button>
}

export const paged = <A>(all: ReadonlyArray<A>, wanted: number): Paged<A> => {
  const last = Math.max(0, Math.ceil(all.length / CARDS_A_PAGE) - 1)
  const page = Math.max(0, Math.min(wanted, last))
  const [from, to] = [page * CARDS_A_PAGE, Math.min(all.length, (page + 1) * CARDS_A_PAGE)]
  return {
    items: all.slice(from, to),
    page,
    range: last > 0 ? `rows ${from + 1}–${to} of ${grouped(all.length)}` : undefined,
    buttons: [
      ...(page < last ? [{ key: "next page", label: "Next page", hotkey: "j", go: { page: page + 1 } }] : []),
      ...(page > 0 ? [{ key: "previous page", label: "Previous page", hotkey: "k", go: { page: page - 1 } }] : []),
    ],
  }
}

/** The year is left out while it is this one. */
export const shortDay = ({ now }: PaneContext, at: number): string | undefined =>
  at > 0 ? day(at).replace(` ${new Date(now).getFullYear()}`, "") : undefined

export const scopeName = ({ project }: PaneContext): string =>
  project === undefined ? "All projects" : projectName(project)

export const scopeNote = ({ query, place }: PaneContext): ReadonlyArray<Paragraph> =>
  query.project !== undefined || place.all ? [] : [line("No session from this project has been read yet.", "dim")]

export const scopeButtons = ({ query, place }: PaneContext): ReadonlyArray<Button> =>
  query.project === undefined
    ? []
    : [
        {
          key: "scope",
          label: place.all ? "This project" : "All projects",
          hotkey: "p",
          go: { all: !place.all, page: 0 },
        },
      ]

export const BACK: Button = { key: "back", label: "Back", hotkey: "b", go: { opened: null } }
