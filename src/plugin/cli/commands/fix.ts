import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import type { FixApplied } from "../../../events/fix-events.ts"
import { Preset } from "../../../events/kinds.ts"
import { asApplied, carryOut, lookAtProject, planApply, planUndo } from "../../../pipeline/apply/change-project.ts"
import type { Plan } from "../../../pipeline/apply/plan.ts"
import { awaitTurn } from "../../../pipeline/apply/write-turns.ts"
import { checkoutOf, projectOf } from "../../../pipeline/claude-code/transcripts/project.ts"
import { underPreset } from "../../../projections/findings/presets.ts"
import { type Fix, type FixSummary, isGuard } from "../../../projections/fixes/fix.ts"
import { fixesOf } from "../../../projections/fixes/fixes.ts"
import { type History, readHistory } from "../../../projections/history.ts"
import type { InsightsQuery } from "../../../projections/queries/insights.ts"
import { shellQuoted } from "../../../projections/shell/words.ts"
import { byId, queryOf } from "../../actions/query.ts"
import { refuse } from "../../actions/refusal.ts"
import { withStore } from "../../actions/with-store.ts"
import { diffOf, renderDiff, renderFix } from "../../terminal/fixes.ts"
import { type Page, terminalPage } from "../../terminal/page.ts"
import { shortId, shortPath } from "../../views/words.ts"
import { confirm } from "../confirm.ts"
import { idArgument, jsonFlag, scopeFlags, switchFlag } from "../flags.ts"
import { print, printJson, say, write } from "../output.ts"

interface Options {
  readonly id: string
  readonly project: string | undefined
  readonly yes: boolean
  readonly json: boolean
}

/** Every fix that a list may have shown, by its own id and by its findings'. The first for an id wins. */
export const fixesById = (
  history: History,
  { current, preset }: InsightsQuery,
): ReadonlyMap<string, Fix | FixSummary> => {
  const found = new Map<string, Fix | FixSummary>()
  for (const seenFrom of new Set([current, undefined])) {
    for (const under of new Set([preset, ...Preset.literals])) {
      const findings = history.findings.flatMap((finding) => underPreset(finding, under) ?? [])
      const { all, ofFinding } = fixesOf(history, findings, seenFrom)
      const named = [
        ...all.map((fix) => [fix.id, fix] as const),
        ...ofFinding,
        ...Array.from(ofFinding.values(), (fix) => [fix.id, fix] as const),
      ]
      for (const [id, fix] of named) if (!found.has(id)) found.set(id, fix)
    }
  }
  return found
}

const pick = <A>(items: ReadonlyMap<string, A>, typed: string) =>
  Effect.map(
    byId(
      Array.from(items, ([id, item]) => ({ id, item })),
      typed,
      "fix, or finding with a fix,",
      "fixes",
    ),
    ({ item }) => item,
  )

/** From inside one project, another is changed only when it is named. */
const requireProject = (project: string, { current }: InsightsQuery) =>
  current === undefined || current === project
    ? Effect.void
    : refuse(`This fix is for ${shortPath(project)}. Run the command there, or add --project ${shellQuoted(project)}`)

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
const whenItApplies = (fix: FixSummary): string => {
  if (isGuard(fix)) return "Claude Code asks from its next turn on"
  const here = process.cwd()
  return projectOf(here) === fix.project && (checkoutOf(here) ?? fix.project) !== fix.project
    ? `Claude Code loads it in its next session in ${shortPath(fix.project)}, and the plugin hands it to sessions in this worktree`
    : "Claude Code loads it in its next session"
}

const applyFix = Effect.fnUntraced(function* (options: Options) {
  yield* awaitTurn
  const logged = yield* readHistory
  const query = yield* queryOf(options)
  const named = yield* pick(fixesById(logged, query), options.id)
  yield* requireProject(named.project, query)
  // Its files may have changed since the last scan.
  yield* lookAtProject(named.project)
  const history = yield* readHistory
  const fix = fixesById(history, query).get(named.id) ?? named
  const heading = (page: Page): ReadonlyArray<string> => [...renderFix(page, fix), ""]
  if (fix.type === "stop_hook") {
    if (!options.json) yield* print(heading)
    return yield* refuse(
      "A Stop hook runs a command after the agent's turns, so it is only shown. Check the command, and copy it in yourself.",
    )
  }
  // A rule that a session once loaded may since have left the disk.
  const plan = fix.outcome.file === null || fix.canApply ? yield* planApply(history.setup, fix) : undefined
  const file = fix.outcome.file ?? fix.file
  const sayInPlace = sayUnchanged(fix.id, file, `This fix is already in place, in ${shortPath(file)}.`, options)
  if (!plan || plan.after === plan.before.text) return yield* sayInPlace
  yield* showAndAsk(plan, heading, "Write it?", options)
  const written = yield* carryOut(plan, (setup) => planApply(setup, fix))
  if (!written) return yield* sayInPlace
  yield* options.json
    ? printJson(writtenJson(written))
    : say(`Written. ${whenItApplies(fix)}. To take it back: \`vibesenpai fix undo ${shortId(fix.id)}\`.`)
})

/** The log's record of a fix where it has one, which outlasts the fix's findings. */
const undoableById = (history: History, query: InsightsQuery): ReadonlyMap<string, FixApplied | Fix | FixSummary> => {
  const { applied } = history.setup
  const listed = Array.from(fixesById(history, query), ([id, fix]) => [id, applied.get(fix.id) ?? fix] as const)
  return new Map([...listed, ...applied])
}

/** A fix without what has been offered for it since the agent wrote it. */
const asWritten = (fix: FixSummary): FixSummary => ({
  ...fix,
  entries: fix.entries.filter((entry) => !fix.missing.includes(entry)),
  paths: fix.paths.filter((glob) => !fix.missing.includes(glob)),
})

const undoFix = Effect.fnUntraced(function* (options: Options) {
  // A write that was cut short may be the one to undo.
  yield* awaitTurn
  const logged = yield* readHistory
  const query = yield* queryOf(options)
  const { project } = yield* pick(undoableById(logged, query), options.id)
  yield* requireProject(project, query)
  yield* lookAtProject(project)
  const history = yield* readHistory
  const { requested } = history.setup
  const named = yield* pick(undoableById(history, query), options.id)
  if (named.type === "stop_hook")
    return yield* refuse(`A Stop hook is copied in by hand. Remove it from ${named.file} in the same way.`)
  // One that the agent wrote at Apply's request has no record, but is ours to take back.
  const isOurs = "fix" in named || (named.outcome.file === named.file && (!isGuard(named) || requested.has(named.id)))
  if (!isOurs) {
    const { file } = named.outcome
    return yield* refuse(
      file === null
        ? "This fix is not in place, so there is nothing to undo."
        : `vibesenpai did not add this to ${shortPath(file)}, so it leaves it there. Remove it by hand.`,
    )
  }
  const record = "fix" in named ? named : asApplied(asWritten(named), [])
  const undoneAt = history.setup.undone.get(record.fix)
  const plan = yield* planUndo(record)
  yield* showAndAsk(plan, () => [], "Take it out?", options)
  const written = yield* carryOut(plan, (setup) => {
    const latest = setup.applied.get(record.fix)
    return latest || setup.undone.get(record.fix) === undoneAt ? planUndo(latest ?? record) : Effect.undefined
  })
  if (!written) return yield* sayUnchanged(record.fix, record.file, "This fix has just been undone.", options)
  yield* options.json ? printJson(writtenJson(written)) : say("Undone.")
})

const flags = { id: idArgument, project: scopeFlags.project, yes: switchFlag("yes", "Do not ask"), json: jsonFlag }

export const fix = Command.make("fix").pipe(
  Command.withDescription("Apply a fix, or undo it"),
  Command.withSubcommands([
    Command.make("apply", flags, (options) => withStore(applyFix(options))).pipe(
      Command.withDescription("Show a fix's diff, and write it on a yes"),
    ),
    Command.make("undo", flags, (options) => withStore(undoFix(options))).pipe(
      Command.withDescription("Take out what a fix added, and nothing else"),
    ),
  ]),
)
