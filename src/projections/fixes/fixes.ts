import { ruleHash } from "../../events/markers.ts"
import { isoTime } from "../coverage.ts"
import type { Finding } from "../findings/merge.ts"
import type { History } from "../history.ts"
import { fileName } from "../paths.ts"
import { type Choice, isEvidence, makeChooser } from "./choose.ts"
import { type Backtest, type Change, type Fix, type FixSummary, fixId, RULES_FILE, SETTINGS_FILE } from "./fix.ts"
import { backtestOf, entriesOf, type Guard } from "./guards.ts"
import { kindRule } from "./kind-fixes.ts"
import { outcomeOf } from "./outcome.ts"
import type { Presence, ProjectPresence } from "./presence.ts"
import { STOP_HOOK } from "./setup.ts"
import { CHECK_PLACEHOLDER, stopHookText, usualCheck } from "./stop-hook.ts"
import { wordingOf } from "./wording.ts"

type Choices = readonly [Choice, ...Array<Choice>]

interface Built {
  readonly change: Change
  readonly title: string
  readonly presence: Presence
  /** Every finding that it is meant to prevent, even one that now shows a stronger fix. */
  readonly prevents: ReadonlyArray<Finding>
  readonly backtest?: Backtest
  readonly caveat?: string | undefined
}

const ruleChange = (rule: string, paths: ReadonlyArray<string>): Change =>
  paths.length === 0
    ? { type: "rule", file: RULES_FILE, text: rule, entries: [], paths }
    : {
        type: "scoped_rule",
        file: RULES_FILE.replace(".md", `-${ruleHash(rule).slice(0, 8)}.md`),
        text: rule,
        entries: [],
        paths,
      }

const build = (history: History, choices: Choices, held: ProjectPresence): Built | undefined => {
  const [{ remedial, project }] = choices
  const prevents = choices.map(({ finding }) => finding)
  switch (remedial._tag) {
    case "Guard": {
      const { type, subject, entryIn } = remedial.guard
      const entry = entryIn(project)
      if (entry === undefined) return undefined
      const guardsOf = (some: ReadonlyArray<Choice>): ReadonlyArray<Guard> =>
        some.flatMap((choice) => (choice.remedial._tag === "Guard" ? choice.remedial.guard : []))
      const guards = guardsOf(choices.filter(({ finding }) => finding.project === project))
      const entries = entriesOf(entry, guards, project)
      return {
        change: { type, file: SETTINGS_FILE, text: entries.join(", "), entries, paths: [] },
        title: type === "path_guard" ? `Ask before editing ${subject}` : `Ask before ${subject}`,
        presence: held.ofGuard(entries),
        prevents,
        backtest: backtestOf(history, project, entries, {
          guards,
          probes: guardsOf(choices).map(({ probe }) => probe),
        }),
        caveat: type === "path_guard" ? "Shell writes (>, sed -i, cp, rm) get past it." : undefined,
      }
    }
    case "Rule": {
      const { rule, paths, wording } = remedial.proposal
      return {
        change: ruleChange(rule, paths),
        title: paths.length === 0 ? "Add a rule" : `Add a rule for ${paths.join(", ")}`,
        presence: held.ofRule(rule, wording),
        prevents: remedial.group.map(({ finding }) => finding),
      }
    }
    case "StopHook": {
      const check = usualCheck(history, project)
      return {
        change: {
          type: "stop_hook",
          file: SETTINGS_FILE,
          text: stopHookText(check ?? CHECK_PLACEHOLDER),
          entries: [],
          paths: [],
        },
        title: `Run ${check ?? "your check"} before the agent stops`,
        presence: held.ofGuard([STOP_HOOK]),
        prevents: history.findings.filter(({ remedy }) => remedy?.unchecked),
        caveat:
          check === undefined
            ? `No session here ran a check that is known: put yours in place of ${CHECK_PLACEHOLDER}.`
            : undefined,
      }
    }
    case "KindRule":
      return {
        change: ruleChange(remedial.rule, []),
        title: "Add a general rule",
        presence: held.ofRule(remedial.rule, wordingOf(remedial.rule)),
        prevents: history.findings.filter((finding) => kindRule(finding) === remedial.rule),
      }
  }
}

const listed = (names: ReadonlyArray<string>): string => [...new Set(names)].slice(0, 3).join(" and ")

const noteOf = (choices: ReadonlyArray<Choice>, { change, presence, caveat }: Built): string | null => {
  const borrowed = choices.filter(
    ({ finding, project, remedial }) => remedial._tag !== "KindRule" && finding.project !== project,
  )
  const ignored = listed(choices.flatMap(({ ignored }) => ignored ?? []))
  const isRule = change.type === "rule" || change.type === "scoped_rule"
  const notes = [
    borrowed.length === choices.length &&
      `Built in ${listed(borrowed.map(({ finding }) => fileName(finding.project) || "another project"))}. ` +
        (change.type === "stop_hook" ? "Copying it adds it to this project." : "Apply adds it to this project."),
    presence.heldAs !== undefined && `${presence.file} already has “${presence.heldAs}”.`,
    ignored !== "" &&
      `A rule in ${ignored} was loaded and ignored, so ${isRule ? "it is not offered again" : "this enforces it"}.`,
    caveat,
  ]
  return notes.filter(Boolean).join(" ") || null
}

const HALF_LIFE_MS = 30 * 86_400_000

/** What is still to do comes first, and within that a repeat, then a fix made for this problem, then weight. */
const ranked = (fixes: ReadonlyArray<{ readonly fix: Fix; readonly weight: number }>): ReadonlyArray<Fix> => {
  const rank = ({ outcome, sessions, origin }: Fix): number =>
    (outcome.status === "waiting" ? 0 : 4) + (sessions > 1 ? 0 : 2) + (origin === "kind" ? 1 : 0)
  return fixes
    .toSorted((a, b) => rank(a.fix) - rank(b.fix) || b.weight - a.weight || (a.fix.id < b.fix.id ? -1 : 1))
    .map(({ fix }) => fix)
}

export interface Fixes {
  /** Ranked. */
  readonly all: ReadonlyArray<Fix>
  readonly ofFinding: ReadonlyMap<string, FixSummary>
}

/**
 * The fixes for some findings, as seen from the project that the user is in. With no `current` project, each finding
 * is seen from its own.
 */
export const fixesOf = (history: History, findings: ReadonlyArray<Finding>, current: string | undefined): Fixes => {
  const { choose, presence } = makeChooser(history)
  const grouped = new Map<string, [Choice, ...Array<Choice>]>()
  for (const finding of findings.filter(isEvidence).sort((a, b) => b.at - a.at)) {
    const choice = choose(finding, current)
    if (!choice) continue
    const id = fixId(choice.project, choice.remedial.key)
    if (grouped.get(id)?.push(choice) === undefined) grouped.set(id, [choice])
  }

  // Ages are counted from the newest finding, since a projection has no clock.
  const newest = history.findings[0]?.at ?? 0
  const ofFinding = new Map<string, FixSummary>()
  const weighed = [...grouped].flatMap(([id, choices]) => {
    const [{ project, remedial, finding: latest }] = choices
    const built = build(history, choices, presence(project))
    if (!built) return []
    const evidence = built.prevents.filter((finding) => finding.project === project && isEvidence(finding))
    const outcome = outcomeOf(history, {
      id,
      project,
      presence: built.presence,
      evidence,
      needsJudge: latest.method === "model",
    })
    const originOf = (some: ReadonlyArray<Choice>): Fix["origin"] =>
      remedial._tag === "KindRule"
        ? "kind"
        : some.some(({ finding }) => finding.project === project)
          ? "own"
          : "other_project"
    const summary: FixSummary = {
      ...{ id, ...built.change, title: built.title, origin: originOf(choices), project },
      note: noteOf(
        remedial._tag === "KindRule" ? choices.map((choice) => ({ ...choice, ignored: undefined })) : choices,
        built,
      ),
      canApply: built.change.type !== "stop_hook" && (outcome.status === "waiting" || outcome.status === "requested"),
      times: choices.length,
      sessions: new Set(choices.map(({ finding }) => finding.sessionId)).size,
      ...{ lastAt: isoTime(latest.at), backtest: built.backtest ?? null, outcome },
    }
    for (const choice of choices)
      ofFinding.set(choice.finding.id, { ...summary, origin: originOf([choice]), note: noteOf([choice], built) })
    const isHidden = outcome.status === "waiting" && choices.every(({ finding }) => finding.answer)
    const weight = choices.reduce((sum, { finding }) => sum + 0.5 ** ((newest - finding.at) / HALF_LIFE_MS), 0)
    return isHidden ? [] : { fix: { ...summary, findings: choices.map(({ finding }) => finding.id) }, weight }
  })
  return { all: ranked(weighed), ofFinding }
}
