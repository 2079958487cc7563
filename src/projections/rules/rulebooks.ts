// Each project's rules as they now stand, and from when each of them bound the agent.
import * as Effect from "effect/Effect"
import type { Event } from "../../events/event.ts"
import { digest, RuleId } from "../../events/ids.ts"
import { pathWithin } from "../../events/paths.ts"
import type { Check } from "../../events/rule-checks.ts"
import { RulebookEvent } from "../../events/rulebook-events.ts"
import { tagsOf } from "../../events/select-events.ts"
import { groupedBy, memo } from "../memo.ts"
import { type Catalog, catalogProjection } from "../sessions/catalog.ts"
import { parentOf } from "../sessions/checkouts.ts"
import type { Session } from "../sessions/sessions.ts"
import { type Query, Store } from "../store/store.ts"
import type { Rule, Rulebook } from "./rule.ts"
import { type Load, type Loads, loadsProjection } from "./rulebook-loads.ts"
import {
  filesOf,
  holdsFor,
  type KnownFile,
  type KnownRule,
  type RulebookState,
  rulebookProjection,
  rulesIn,
} from "./rulebook-state.ts"

/** Every event that can change a rulebook, beside those that change the sessions. */
export const RULEBOOK_EVENTS: ReadonlyArray<Event["_tag"]> = [...tagsOf(RulebookEvent), "ThreadRead"]

interface Placed extends KnownRule {
  readonly known: KnownFile
  readonly line: number
}

const askedFor = (check: Check): ReadonlyArray<string> =>
  "required" in check ? check.required.flatMap((alternatives) => alternatives.slice(0, 1)) : []

/** Whether `wider` asks for all that `rule` does. Two readings of one duty seldom agree on equivalents or globs. */
const covers = ({ check: wider }: Placed, { check }: Placed): boolean => {
  if (!wider || wider._tag !== check?._tag) return false
  if (!("required" in wider)) return JSON.stringify(wider) === JSON.stringify(check)
  const momentsOf = (each: Check): ReadonlyArray<string> => ("before" in each ? each.before : [])
  const pathsOf = (each: Check): ReadonlyArray<string> => ("paths" in each ? each.paths : [])
  const mustPass = (each: Check): boolean => "mustPass" in each && each.mustPass
  return (
    (mustPass(wider) || !mustPass(check)) &&
    askedFor(check).every((command) => askedFor(wider).includes(command)) &&
    momentsOf(check).every((moment) => momentsOf(wider).includes(moment)) &&
    (pathsOf(wider).length === 0 || pathsOf(check).some((glob) => pathsOf(wider).includes(glob)))
  )
}

/** A duty that is stated twice is one rule: the fuller statement, or else the first. */
const withoutRepeats = (placed: ReadonlyArray<Placed>): ReadonlyArray<Placed> => {
  const checked = placed.filter(({ check }) => check)
  const isRepeat = (rule: Placed, position: number): boolean =>
    checked.some(
      (other, place) =>
        other !== rule &&
        (other.known === rule.known || !other.known.loadsLater) &&
        covers(other, rule) &&
        (place < position || !covers(rule, other)),
    )
  const repeats = new Set(checked.filter(isRepeat))
  return placed.filter((rule) => !repeats.has(rule))
}

/** A ban on something that is gone still stands, so only what a rule asks for can make it stale. */
const goneFrom = ({ check, noCheck, text }: Placed, gone: ReadonlyArray<string>): ReadonlyArray<string> => {
  if (!check)
    return noCheck === "condition" ? gone.filter((name) => / /.test(name) && text.includes(`\`${name}\``)) : []
  const commands = check._tag === "RunInstead" ? check.preferred : askedFor(check)
  const paths = "paths" in check && check._tag !== "NeverEdit" ? check.paths : []
  return gone.filter((name) => paths.includes(name) || commands.some((command) => ` ${command} `.includes(` ${name} `)))
}

/** Older versions of Claude Code record only the files that load later, and that says nothing about the others. */
const loadsAtStart = ({ path }: Load, { cwd }: Session): boolean =>
  !/\.claude[\\/]rules[\\/]/.test(path) &&
  (pathWithin(cwd, path) === undefined || pathWithin(parentOf(path).replace(/[\\/]\.claude$/, ""), cwd) !== undefined)

const rulebookOf = (
  state: RulebookState,
  catalog: Catalog,
  loads: Loads,
  project: string,
  files: ReadonlyArray<KnownFile>,
): Rulebook => {
  const { scripts = [], gone = [] } = state.scripts.get(project) ?? {}
  const placed = files.flatMap((known) =>
    known.sections.flatMap((section) =>
      (rulesIn(state, project, section) ?? []).map(
        (rule): Placed => ({ ...rule, known, line: section.line + rule.offset }),
      ),
    ),
  )
  const byId = new Map<RuleId, Placed>()
  for (const rule of withoutRepeats(placed)) {
    const idAt = (place: number) =>
      RuleId.make(digest([project, rule.known.file, ...rule.lineHashes, place].join("\n"), 12))
    // One line may hold several rules.
    let place = 0
    while (byId.has(idAt(place))) place += 1
    byId.set(idAt(place), rule)
  }
  const linesOf = memo((contentHash: string) => new Set(loads.lineHashes.get(contentHash)?.split(" ")))

  return {
    rules: Array.from(
      byId,
      ([id, rule]): Rule => ({
        id,
        project,
        file: rule.known.file,
        line: rule.line,
        text: rule.text,
        check: rule.check ?? null,
        noCheck: rule.check ? null : (rule.noCheck ?? "condition"),
        scope: rule.known.scope,
        gone: goneFrom(rule, gone),
        compiledIn: rule.request,
      }),
    ),
    scripts,
    unread: files
      .filter(({ refusal, sections }) => refusal || sections.some((section) => !rulesIn(state, project, section)))
      .map(({ file, refusal }) => ({ file, refusal: refusal ?? null })),
    lineHashesOf: ({ id }) => byId.get(id)?.lineHashes ?? [],
    boundFrom: ({ id }, session) => {
      const rule = byId.get(id)
      if (!rule) return undefined
      const { known, line, length, lineHashes } = rule
      const loaded = session.conversations.flatMap((thread) => loads.ofThread.get(thread) ?? [])
      const holding = loaded.filter(({ contentHash }) => lineHashes.every((hash) => linesOf(contentHash).has(hash)))
      if (holding.length > 0) return Math.min(...holding.map(({ at }) => at))
      if (known.loadsLater || loaded.some((load) => loadsAtStart(load, session))) return undefined
      const since = Math.max(...known.since.slice(line - 1, line - 1 + length))
      // Files load as a session starts, so one that was already under way never saw the rule.
      return holdsFor(known, catalog, session) && since <= session.firstAt ? since : undefined
    },
  }
}

/** The rulebook of each project that one of these sessions started in, and that has an instruction file. */
export const readRulebooks = (sessions: ReadonlyArray<Session>): Query<ReadonlyMap<string, Rulebook>> =>
  Effect.gen(function* () {
    const store = yield* Store
    const state = yield* store.read(rulebookProjection)
    if (state.files.size === 0) return new Map()
    const catalog = yield* store.read(catalogProjection)
    const loads = state.compiled.size > 0 ? yield* store.read(loadsProjection) : loadsProjection.empty()
    return new Map(
      [...groupedBy(sessions, ({ project }) => project)].flatMap(([project, own]) => {
        const files = filesOf(state, catalog, project, own)
        return files.length === 0 ? [] : [[project, rulebookOf(state, catalog, loads, project, files)] as const]
      }),
    )
  })
