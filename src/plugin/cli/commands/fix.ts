import { isAbsolute, join } from "node:path"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import { isOwnRuleFile } from "../../../events/markers.ts"
import { Environment } from "../../../events/platform/environment.ts"
import {
  asApplied,
  carryOut,
  lookAtProject,
  planApply,
  planUndo,
  skillAsRequested,
} from "../../../pipeline/apply/change-project.ts"
import { guardRecord } from "../../../pipeline/apply/guards.ts"
import type { Plan } from "../../../pipeline/apply/plan.ts"
import { awaitTurn } from "../../../pipeline/apply/write-turns.ts"
import { checkoutOf, projectOf } from "../../../pipeline/claude-code/transcripts/project.ts"
import { skillNameIn } from "../../../projections/fixes/claude-code/skill.ts"
import { type FixSummary, isPermission, isRule, type RulePlace } from "../../../projections/fixes/fix.ts"
import { RULE_PLACES } from "../../../projections/fixes/places.ts"
import { type FixName, readFix, readFixNames } from "../../../projections/queries/fixes.ts"
import type { InsightsQuery } from "../../../projections/queries/insights.ts"
import { readSetup } from "../../../projections/queries/store-facts.ts"
import { shellQuoted } from "../../../projections/shell/words.ts"
import { findingOrProblem } from "../../actions/named.ts"
import { byId, queryOf } from "../../actions/query.ts"
import { refuse } from "../../actions/refusal.ts"
import { withStore } from "../../actions/with-store.ts"
import { keepGuards } from "../../guard/keep-guards.ts"
import { hint } from "../../hints/hint.ts"
import { diffOf, renderDiff, renderFix, renderRevisionHint } from "../../terminal/fixes.ts"
import { type Page, terminalPage } from "../../terminal/page.ts"
import { shortId, shortPath } from "../../views/words.ts"
import { confirm } from "../confirm.ts"
import { idArgument, jsonFlag, scopeFlags, switchFlag, textFlag } from "../flags.ts"
import { print, printJson, say, write } from "../output.ts"
import { requireRevision } from "./fix-revision.ts"

interface Options {
  readonly id: string
  readonly project: string | undefined
  readonly yes: boolean
  readonly json: boolean
}

interface ApplyOptions extends Options {
  readonly text: string | undefined
  readonly to: RulePlace | undefined
}

/** An id that names no fix may still be that of a problem, which deserves a plainer answer. */
const pick = Effect.fnUntraced(function* (names: ReadonlyArray<FixName>, typed: string) {
  if (!names.some(({ id }) => id.startsWith(typed.trim().toLowerCase()))) {
    const named = yield* Effect.catchTag(findingOrProblem(typed), "Refusal", () => Effect.undefined)
    if (named?.subject === "problem")
      return yield* refuse(`This problem has no fix. ${hint(`show ${shortId(named.id)}`)} has its evidence.`)
  }
  return yield* byId(names, typed, "fix, or problem or finding with a fix,", "fixes")
})

const requireFix = (id: string, query: InsightsQuery) =>
  Effect.flatMap(readFix(id, query), (fix) =>
    fix ? Effect.succeed(fix) : refuse(`The fix "${id}" has just been withdrawn.`),
  )

/** From inside one project, another is changed only when it is named. The user's own files are no project's. */
const requireProject = ({ project, file }: Pick<FixSummary, "project" | "file">, { current }: InsightsQuery) =>
  current === undefined || current === project || isAbsolute(file)
    ? Effect.void
    : refuse(`This fix is for ${shortPath(project)}. To change that project, add --project ${shellQuoted(project)}`)

const showAndAsk = Effect.fnUntraced(function* (
  plan: Plan,
  heading: (page: Page) => ReadonlyArray<string>,
  question: string,
  { yes, json }: Options,
) {
  const diff = diffOf(plan)
  const render = (page: Page): ReadonlyArray<string> => [...heading(page), ...renderDiff(page, diff), ""]
  yield* json ? write(`${render(terminalPage(process.stderr)).join("\n")}\n`, process.stderr) : print(render)
  yield* confirm(question, yes)
})

const writtenJson = (plan: Plan): object => ({
  id: plan.change.fix,
  file: plan.before.realPath,
  changed: true,
  diff: diffOf(plan),
})

const sayUnchanged = (id: string, file: string, why: string, { json }: Options) =>
  json ? printJson({ id, file, changed: false, diff: "" }) : say(`${why} Nothing was changed.`)

/** Claude Code takes a worktree's local settings from the main checkout, but not its rules. */
const whenItApplies = (fix: FixSummary, here: string): string => {
  if (isPermission(fix)) return "Claude Code asks from its next turn on"
  if (fix.type === "guard") return "It holds from Claude Code's next turn on, in worktrees too"
  if (isAbsolute(fix.file)) return "Claude Code loads it in its next session, in every project"
  const isInWorktree = projectOf(here) === fix.project && (checkoutOf(here) ?? fix.project) !== fix.project
  if (fix.type === "skill")
    return `Type /${skillNameIn(fix.file)} in your next session${isInWorktree ? ` in ${shortPath(fix.project)}` : ""}`
  if (isInWorktree && !isOwnRuleFile(join(fix.project, fix.file)))
    return `Claude Code loads it in its next session in ${shortPath(fix.project)}, and in this worktree once that file is merged here`
  return isInWorktree
    ? `Claude Code loads it in its next session in ${shortPath(fix.project)}, and the plugin hands it to sessions in this worktree`
    : "Claude Code loads it in its next session"
}

const applyFix = Effect.fnUntraced(function* (options: ApplyOptions) {
  yield* awaitTurn
  const query = yield* queryOf(options)
  const named = yield* requireFix((yield* pick(yield* readFixNames(query), options.id)).id, query)
  if (options.to !== "user") yield* requireProject(options.to ? { ...named, file: "" } : named, query)
  // Its files may have changed since the last scan.
  yield* lookAtProject({ project: named.project, file: named.outcome.file ?? named.file })
  const offered = (yield* readFix(named.id, query)) ?? named
  const fix = yield* requireRevision(offered, { text: options.text, place: options.to })
  const heading = (page: Page): ReadonlyArray<string> => [
    ...renderFix(page, fix),
    ...(fix === offered && !options.yes ? renderRevisionHint(page, fix) : []),
    "",
  ]
  if (fix.type === "stop_hook") {
    if (!options.json) yield* print(heading)
    return yield* refuse(
      "A Stop hook runs a command after the agent's turns, so it is only shown. Check the command, and copy it in yourself.",
    )
  }
  if (fix.hooks?.length === 0 && fix.outcome.file === null)
    return yield* refuse(fix.note ?? "This guard cannot be written.")
  // A rule that a session once loaded may since have left the disk, and only the disk tells if a guard is whole.
  const mayLack = fix.canApply || fix.outcome.file === null || (fix.type === "guard" && fix.outcome.file === fix.file)
  const plan = mayLack ? yield* planApply(yield* readSetup, fix) : undefined
  const file = fix.outcome.file ?? fix.file
  const sayInPlace = sayUnchanged(fix.id, file, `This fix is already in place, in ${shortPath(file)}.`, options)
  if (!plan || plan.after === plan.before.text) return yield* sayInPlace
  yield* showAndAsk(plan, heading, "Write it?", options)
  const written = yield* carryOut(plan, (setup) => planApply(setup, fix))
  if (!written) return yield* sayInPlace
  const when = whenItApplies(fix, (yield* Environment).workingFolder)
  yield* options.json
    ? printJson(writtenJson(written))
    : say(`Written. ${when}. To take it back: ${hint(`fix undo ${shortId(fix.id)}`)}.`)
})

/** The log's record of a fix where it has one, which outlasts the fix's findings. */
const undoable = Effect.fnUntraced(function* (typed: string, query: InsightsQuery) {
  const setup = yield* readSetup
  const { applied } = setup
  const listed = (yield* readFixNames(query)).filter(({ id }) => !applied.has(id))
  const name = yield* pick([...listed, ...Array.from(applied.keys(), (id) => ({ id, fix: id }))], typed)
  return guardRecord(setup, name.fix) ?? applied.get(name.fix) ?? (yield* requireFix(name.id, query))
})

/** A fix without what has been offered for it since the agent wrote it. */
const asWritten = (fix: FixSummary): FixSummary => ({
  ...fix,
  entries: fix.entries.filter((entry) => !fix.missing.includes(entry)),
  paths: fix.paths.filter((glob) => !fix.missing.includes(glob)),
})

const undoFix = Effect.fnUntraced(function* (options: Options) {
  // A write that was cut short may be the one to undo.
  yield* awaitTurn
  const query = yield* queryOf(options)
  const target = yield* undoable(options.id, query)
  yield* requireProject(target, query)
  yield* lookAtProject(target)
  const setup = yield* readSetup
  const { requested, undone } = setup
  const named = yield* undoable(options.id, query)
  if (named.type === "stop_hook")
    return yield* refuse(`A Stop hook is copied in by hand. Remove it from ${named.file} in the same way.`)
  // One that the agent wrote at Apply's request has no record, but is ours to take back.
  const isOurs = "fix" in named || (named.outcome.file === named.file && (isRule(named) || requested.has(named.id)))
  if (!isOurs) {
    const { file } = named.outcome
    return yield* refuse(
      file === null
        ? "This fix is not in place, so there is nothing to undo."
        : `vibesenpai did not add this to ${shortPath(file)}, so it leaves it there. Remove it by hand.`,
    )
  }
  const record =
    "fix" in named
      ? named
      : asApplied(named.type === "skill" ? yield* skillAsRequested(setup, named) : asWritten(named), [])
  const undoneAt = undone.get(record.fix)
  const plan = yield* planUndo(record)
  yield* showAndAsk(plan, () => [], "Take it out?", options)
  const written = yield* carryOut(plan, (setup) => {
    const latest = guardRecord(setup, record.fix) ?? setup.applied.get(record.fix)
    return latest || setup.undone.get(record.fix) === undoneAt ? planUndo(latest ?? record) : Effect.undefined
  })
  if (!written) return yield* sayUnchanged(record.fix, record.file, "This fix has just been undone.", options)
  yield* options.json ? printJson(writtenJson(written)) : say("Undone.")
})

const flags = { id: idArgument, project: scopeFlags.project, yes: switchFlag("yes", "Do not ask"), json: jsonFlag }

const applyFlags = {
  ...flags,
  text: textFlag("text", "RULE", "The rule in your own words"),
  to: Flag.Literals("to", RULE_PLACES).pipe(
    Flag.withDescription(
      "Where a rule goes: vibesenpai's rules file, CLAUDE.md, AGENTS.md, or your rules for all projects",
    ),
    Flag.withDefault(undefined),
  ),
}

export const fix = Command.make("fix").pipe(
  Command.withDescription("Apply a fix, or undo it"),
  Command.withSubcommands([
    Command.make("apply", applyFlags, (options) => withStore(Effect.andThen(applyFix(options), keepGuards))).pipe(
      Command.withDescription("Show a fix's diff, and write it on a yes"),
    ),
    Command.make("undo", flags, (options) => withStore(Effect.andThen(undoFix(options), keepGuards))).pipe(
      Command.withDescription("Take out what a fix added, and nothing else"),
    ),
  ]),
)
