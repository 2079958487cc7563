// Which hits are on the same wall, and whose wall it is.
import type { FailureSort } from "../../events/transcript-events.ts"
import { tiedTogether } from "../collections.ts"
import type { Wall } from "../findings/merge.ts"
import { occurrencesOf } from "../findings/repeat.ts"
import { groupedBy } from "../memo.ts"

export const SESSIONS_NEEDED = 3

export type Hits = readonly [Wall, ...Array<Wall>]

export interface WallGroup {
  readonly key: string
  /** In the order found. */
  readonly hits: Hits
  readonly isForAllProjects: boolean
}

export const sessionsIn = (hits: ReadonlyArray<Wall>): number => occurrencesOf(hits).sessions

/** What the way round changed, whichever of the program's commands it was. */
export const changeOf = ({ diagnostic: { shape }, wayRound }: Wall): string | undefined => {
  if (!wayRound) return undefined
  const added = wayRound.shape.filter((word) => !shape.includes(word))
  const dropped = added.length > 0 ? [] : shape.filter((word) => !wayRound.shape.includes(word))
  return JSON.stringify([added, dropped, wayRound.after])
}

/** Two hits that share any of these are on one wall. A blamed word ties them however the message is worded. */
const tiesOf = (hit: Wall): readonly [string, ...Array<string>] => {
  const { sort, partHash, diagnosticHash } = hit.failure
  const change = changeOf(hit)
  const byChange = change === undefined ? [] : [`${hit.diagnostic.shape[0]} ${change}`]
  const byMove = hit.wayRound?.after?.[0] === "cd" ? byChange : []
  switch (sort) {
    case "ran":
      return [byMove[0] ?? `${partHash} ${change}`]
    case "refused":
      return [diagnosticHash, ...byMove, ...(change === undefined ? [] : [`${partHash} ${change}`])]
    case "argument":
      return [diagnosticHash, partHash, ...byMove]
    case "shell":
      return [hit.diagnostic.blamed ? partHash : diagnosticHash]
    case "module":
      return [partHash, ...byChange]
    case "subcommand":
    case "no_tests":
      return [partHash, ...byMove]
    default:
      return [partHash]
  }
}

const isHits = (hits: ReadonlyArray<Wall>): hits is Hits => hits.length > 0

/** Splits hits, in the order found, into walls. Each is named after its first hit, so that later ones leave the name. */
const wallsAmong = (hits: ReadonlyArray<Wall>): ReadonlyArray<{ readonly name: string; readonly hits: Hits }> =>
  tiedTogether(hits, tiesOf)
    .filter(isHits)
    .map((together) => ({ name: tiesOf(together[0])[0], hits: together }))

const OF_THE_SHELL: ReadonlySet<FailureSort> = new Set(["glob", "equals", "shell"])
const SYSTEM_PROGRAM =
  /^(?:cat|sed|grep|find|date|stat|head|tail|ls|du|cp|mv|rm|ln|xargs|readlink|sort|tar|awk|ps|base64|mktemp|cut|wc|dir)$/
/** A way round that starts the program through the project's own environment. */
const PROJECT_RUNNER = /^(?:npx|bunx|pnpm|yarn|bun|npm|uv|poetry|pipenv|bundle|mise|source|cd|\.)$|[\\/]/

const isTheMachines = ({ failure: { sort }, diagnostic: { shape }, wayRound }: Wall): boolean => {
  const [program = ""] = shape
  if (sort === "flag") return SYSTEM_PROGRAM.test(program)
  if (sort !== "program") return OF_THE_SHELL.has(sort)
  const through =
    wayRound?.after?.[0] ??
    (wayRound?.shape.length === 1 ? wayRound.shape[0]?.replace(/^\w+$/, "") : wayRound?.shape[0])
  return !/[\\/]/.test(program) && !PROJECT_RUNNER.test(through ?? "")
}

const HOME = /^(?:\/(?:Users|home)\/[^/]+|\/root(?=\/|$)|[A-Za-z]:[\\/]Users[\\/][^\\/]+)/

/** The log does not name machines, but one machine's projects lie under one home folder. */
const machineOf = ({ project }: Wall): string =>
  HOME.exec(project)?.[0] ?? (/^[A-Za-z]:/.test(project) ? "Windows" : "")

const byDiscovery = (a: Wall, b: Wall): number => a.foundAt - b.foundAt || a.at - b.at || (a.id < b.id ? -1 : 1)

const isHitEnough = ({ hits }: { readonly hits: Hits }): boolean => sessionsIn(hits) >= SESSIONS_NEEDED

/**
 * The walls that enough sessions have hit. A machine's wall is one problem in however many projects it is hit, so its
 * id, and the user's answer to it, stay as it spreads.
 */
export const wallGroups = (all: ReadonlyArray<Wall>): ReadonlyArray<WallGroup> => {
  const hits = all.toSorted(byDiscovery)
  const ofMachines = [...groupedBy(hits.filter(isTheMachines), machineOf)].flatMap(([machine, here]) =>
    wallsAmong(here)
      .filter(isHitEnough)
      .map(
        ({ name, hits }): WallGroup => ({
          key: `machine's wall\n${machine}\n${name}`,
          hits,
          isForAllProjects: new Set(hits.map(({ project }) => project)).size > 1,
        }),
      ),
  )
  const taken = new Set(ofMachines.flatMap((group) => group.hits))
  const left = hits.filter((hit) => !taken.has(hit))
  const ofProjects = [...groupedBy(left, ({ project }) => project)].flatMap(([project, here]) =>
    wallsAmong(here)
      .filter(isHitEnough)
      .map(({ name, hits }): WallGroup => ({ key: `wall\n${project}\n${name}`, hits, isForAllProjects: false })),
  )
  return [...ofMachines, ...ofProjects]
}
