import { existsSync } from "node:fs"
import { homedir } from "node:os"
import { isAbsolute, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type Kind, Preset } from "../../events/kinds.ts"
import { fileName, pathWithin } from "../../events/paths.ts"
import { absolutePath } from "../../events/store-paths.ts"
import { checkoutOf, projectOf } from "../../pipeline/claude-code/transcripts/project.ts"
import { DIMENSIONS, isInPreset } from "../../projections/findings/presets.ts"
import type { History } from "../../projections/history.ts"
import type { InsightsQuery } from "../../projections/queries/insights.ts"
import { projectNamer } from "../../projections/sessions/projects.ts"
import { projectsVisited } from "../../projections/sessions/sessions.ts"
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
export const projectAt = ({ catalog }: History, folder: string): string => projectNamer(catalog)(projectOf(folder))

export const knownProjects = ({ sessions }: History): ReadonlyArray<string> =>
  [...new Set(sessions.all.flatMap(projectsVisited))].filter((project) => project !== "").sort()

const PROJECTS_LISTED = 12

const listed = (projects: ReadonlyArray<string>): string => {
  const rest = projects.length - PROJECTS_LISTED
  return `${projects.slice(0, PROJECTS_LISTED).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`
}

/** A folder outside any repository belongs to the nearest project above it, unless that is the whole home folder. */
const projectHolding = (history: History, projects: ReadonlyArray<string>, folder: string): string | undefined => {
  const project = projectAt(history, folder)
  const mayBeAbove = checkoutOf(folder) === undefined
  return projects.findLast(
    (known) => known === project || (mayBeAbove && known !== homedir() && pathWithin(known, project) !== undefined),
  )
}

/** A project as the user typed it: a folder in it, its path as logged, or its name. */
export const namedProject = (
  history: History,
  typed: string,
  known: ReadonlyArray<string> = knownProjects(history),
): Effect.Effect<string, Refusal> => {
  const folder = absolutePath(typed)
  const named = known.filter((project) => project === typed || fileName(project) === typed)
  // A mistyped name would otherwise pass for a subfolder of the current project.
  const isFolder = isAbsolute(typed) || existsSync(folder)
  const project = named.length === 1 ? named[0] : isFolder ? projectHolding(history, known, folder) : undefined
  if (project !== undefined) return Effect.succeed(project)
  if (named.length > 1) return refuse(`Several projects are named ${typed}. Give one of: ${listed(named)}.`)
  const choices = known.length > 0 ? `Projects with sessions: ${listed(known)}.` : "Run `vibesenpai scan`."
  return refuse(`No session has been read from the project ${typed}. ${choices}`)
}

export const presetOf = (history: History, typed?: Preset): Effect.Effect<Preset, Refusal> => {
  const preset = typed ?? (process.env.VIBESENPAI_PRESET || history.settings.preset)
  return Schema.is(Preset)(preset)
    ? Effect.succeed(preset)
    : refuse(`VIBESENPAI_PRESET is "${preset}". Set it to one of: ${Preset.literals.join(", ")}.`)
}

/** `npm start` runs in vibesenpai's own clone, which is not where the user wants a fix. */
const isUsersRepository = (folder: string): boolean => {
  const checkout = checkoutOf(folder)
  return checkout !== undefined && builtScript("cli.cjs") !== join(checkout, "dist", "plugin", "scripts", "cli.cjs")
}

/** The current project by default, and all of them when it has no sessions. */
export const queryOf = Effect.fnUntraced(function* (
  history: History,
  filters: Filters,
  cwd: string = process.cwd(),
): Effect.fn.Return<InsightsQuery, Refusal> {
  const { all, since, kind } = filters
  if (all && filters.project !== undefined) return yield* refuse("Give either --all or --project, not both.")
  const here = projectAt(history, cwd)
  const byDefault = !all && knownProjects(history).includes(here) ? here : undefined
  const project = filters.project === undefined ? byDefault : yield* namedProject(history, filters.project)
  const preset = yield* presetOf(history, filters.preset)
  // Asking for a kind by name is asking to see it.
  const isWidened = kind !== undefined && filters.preset === undefined && !isInPreset(kind, preset)
  const isInProject = knownProjects(history).includes(here) || isUsersRepository(cwd)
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
  if (item === undefined) return refuse(`No ${noun} has the id "${typed}". \`vibesenpai ${listedBy}\` lists them.`)
  const whole = [item, ...others].filter(({ id }) => id.length === prefix.length)
  const exact = whole.length === 1 ? whole[0] : whole.find(({ id }) => id === typed.trim())
  if (exact || others.length === 0) return Effect.succeed(exact ?? item)
  const ids = [item, ...others].slice(0, 6).map(({ id }) => id)
  return refuse(`Several ids start with "${typed}": ${ids.join(", ")}. Type more of the one you mean.`)
}
