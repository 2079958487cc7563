import { isAbsolute, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type Kind, Preset } from "../../events/kinds.ts"
import type { EventLog, LogError } from "../../events/log/event-log.ts"
import { fileName, pathWithin } from "../../events/paths.ts"
import { Environment, nodeEnvironment } from "../../events/platform/environment.ts"
import { exists } from "../../events/platform/files.ts"
import { absolutePath } from "../../events/store-paths.ts"
import { checkoutOf, projectOf } from "../../pipeline/claude-code/transcripts/project.ts"
import { DIMENSIONS, isInPreset } from "../../projections/findings/presets.ts"
import type { InsightsQuery } from "../../projections/queries/insights.ts"
import { type KnownProjects, readProjects, readSettings } from "../../projections/queries/store-facts.ts"
import type { Store } from "../../projections/store/store.ts"
import { hint } from "../hints/hint.ts"
import { builtScript } from "../scripts.ts"
import { type Refusal, refuse } from "./refusal.ts"

export interface Filters {
  readonly all?: boolean | undefined
  readonly project?: string | undefined
  readonly since?: number | undefined
  readonly kind?: Kind | undefined
  readonly preset?: Preset | undefined
  readonly asOf?: number | undefined
}

/** The project that a folder belongs to, as the views name it. */
export const projectAt = ({ nameOf }: KnownProjects, folder: string): string => nameOf(projectOf(folder))

const PROJECTS_LISTED = 12

const listed = (projects: ReadonlyArray<string>): string => {
  const rest = projects.length - PROJECTS_LISTED
  return `${projects.slice(0, PROJECTS_LISTED).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`
}

/** A folder outside any repository belongs to the nearest project above it, unless that is the whole home folder. */
const projectHolding = (projects: KnownProjects, folder: string): string | undefined => {
  const project = projectAt(projects, folder)
  const mayBeAbove = checkoutOf(folder) === undefined
  return projects.known.findLast(
    (known) =>
      known === project || (mayBeAbove && known !== nodeEnvironment.home && pathWithin(known, project) !== undefined),
  )
}

/** A project as the user typed it: a folder in it, its path as logged, or its name. `others` have no session. */
export const namedProject = Effect.fnUntraced(function* (
  typed: string,
  others: ReadonlyArray<string> = [],
): Effect.fn.Return<string, Refusal | LogError, Store | EventLog> {
  const projects = yield* readProjects
  const known = [...new Set([...projects.known, ...others])].filter(Boolean).sort()
  const folder = absolutePath(typed)
  const named = known.filter((project) => project === typed || fileName(project) === typed)
  // A mistyped name would otherwise pass for a subfolder of the current project.
  const isFolder = isAbsolute(typed) || exists(folder)
  const project = named.length === 1 ? named[0] : isFolder ? projectHolding({ ...projects, known }, folder) : undefined
  if (project !== undefined) return project
  if (named.length > 1) return yield* refuse(`Several projects are named ${typed}. Give one of: ${listed(named)}.`)
  const choices = known.length > 0 ? `Projects with sessions: ${listed(known)}.` : `Run ${hint("scan")}.`
  return yield* refuse(`No session has been read from the project ${typed}. ${choices}`)
})

export const presetOf = Effect.fnUntraced(function* (
  typed?: Preset,
): Effect.fn.Return<Preset, Refusal | LogError, Store | EventLog> {
  const preset = typed ?? ((yield* Environment).variables.VIBESENPAI_PRESET || (yield* readSettings).preset)
  if (Schema.is(Preset)(preset)) return preset
  return yield* refuse(`VIBESENPAI_PRESET is "${preset}". Set it to one of: ${Preset.literals.join(", ")}.`)
})

/** `npm start` runs in vibesenpai's own clone, which is not where the user wants a fix. */
const isUsersRepository = (folder: string): boolean => {
  const checkout = checkoutOf(folder)
  return checkout !== undefined && builtScript("cli.cjs") !== join(checkout, "dist", "plugin", "scripts", "cli.cjs")
}

/** The current project by default, and all of them when it has no sessions. */
export const queryOf = Effect.fnUntraced(function* (
  filters: Filters,
  folder?: string,
): Effect.fn.Return<InsightsQuery, Refusal | LogError, Store | EventLog> {
  const { all, since, kind } = filters
  const cwd = folder ?? (yield* Environment).workingFolder
  if (all && filters.project !== undefined) return yield* refuse("Give either --all or --project, not both.")
  const projects = yield* readProjects
  const here = projectAt(projects, cwd)
  const byDefault = !all && projects.known.includes(here) ? here : undefined
  const project = filters.project === undefined ? byDefault : yield* namedProject(filters.project)
  const preset = yield* presetOf(filters.preset)
  // Asking for a kind by name is asking to see it.
  const isWidened = kind !== undefined && filters.preset === undefined && !isInPreset(kind, preset)
  const isInProject = projects.known.includes(here) || isUsersRepository(cwd)
  const current = project ?? (isInProject ? here : undefined)
  return { project, current, since, kind, preset: isWidened ? DIMENSIONS[kind].preset : preset }
})

/** The item with this id, or else the only one whose id starts with it. */
export const byId = <A extends { readonly id: string }>(
  items: ReadonlyArray<A>,
  typed: string,
  noun: string,
  listedBy: string,
): Effect.Effect<A, Refusal> => {
  const prefix = typed.trim().toLowerCase()
  const [item, ...others] = items.filter(({ id }) => prefix !== "" && id.toLowerCase().startsWith(prefix))
  if (item === undefined) return refuse(`No ${noun} has the id "${typed}". ${hint(listedBy)} lists them.`)
  const whole = [item, ...others].filter(({ id }) => id.length === prefix.length)
  const exact = whole.length === 1 ? whole[0] : whole.find(({ id }) => id === typed.trim())
  if (exact || others.length === 0) return Effect.succeed(exact ?? item)
  const ids = [item, ...others].slice(0, 6).map(({ id }) => id)
  return refuse(`Several ids start with "${typed}": ${ids.join(", ")}. Type more of the one you mean.`)
}
