// The read model of what the log says of each rule. The judge's verdicts and the user's answers are laid over it.
import * as Effect from "effect/Effect"
import type { FindingId } from "../../events/ids.ts"
import { tagsOf } from "../../events/select-events.ts"
import { ThreadEvent } from "../../events/thread-events.ts"
import type { FixDraft } from "../findings/cause.ts"
import { hitsProjection } from "../findings/hits.ts"
import { mergedFindings } from "../findings/merge.ts"
import { guardDraft } from "../fixes/guard-draft.ts"
import { readReplays } from "../replay/read-replays.ts"
import type { Chance, Replay } from "../rules/chance.ts"
import type { Rule } from "../rules/rule.ts"
import { rulebookProjection } from "../rules/rulebook-state.ts"
import { RULEBOOK_EVENTS, readRulebooks } from "../rules/rulebooks.ts"
import { catalogProjection } from "../sessions/catalog.ts"
import { sessionsOf } from "../sessions/sessions.ts"
import type { Part } from "../store/model-file.ts"
import { ask, type ReadModel } from "../store/read-model.ts"
import { type Query, Store } from "../store/store.ts"
import { quotedAmong } from "./quoted-rule.ts"
import type { UnreadFile } from "./rule-view.ts"

export interface ReplayedRule extends Pick<Replay, "failing"> {
  readonly rule: Rule
  /** When each chance came. */
  readonly chanceTimes: ReadonlyArray<number>
  /** The chances that were not plainly kept, oldest first. */
  readonly slips: ReadonlyArray<Chance>
  /** The judge's findings that quote it. */
  readonly quotedBy: ReadonlyArray<FindingId>
  readonly guard?: FixDraft | undefined
}

interface SavedProject {
  readonly path: string
  readonly rules: Part<ReadonlyArray<ReplayedRule>>
  readonly hasBreaks: boolean
  readonly unread: ReadonlyArray<UnreadFile>
}

const NO_REPLAY: Replay = { chances: [], failing: [] }

export const isBroken = ({ verdict }: Chance): boolean => verdict === "broken"

export const replayedModel: ReadModel<ReadonlyArray<SavedProject>> = {
  name: "rules",
  version: 3,
  dependsOn: [...tagsOf(ThreadEvent), ...RULEBOOK_EVENTS, "FindingRaised", "FindingWithdrawn"],
  build: Effect.fnUntraced(function* (save) {
    const store = yield* Store
    if ((yield* store.read(rulebookProjection)).files.size === 0) return []
    const sessions = sessionsOf(yield* store.read(catalogProjection))
    const rulebooks = yield* readRulebooks(sessions.all)
    const hasRules = [...rulebooks.values()].some(({ rules }) => rules.length > 0)
    const findings = hasRules ? mergedFindings(yield* store.read(hitsProjection), sessions) : []
    return yield* Effect.forEach(
      rulebooks,
      Effect.fnUntraced(function* ([path, rulebook]) {
        const replays = yield* readReplays(path, rulebook, sessions.all)
        const quotedIn = quotedAmong(rulebook.rules)
        const quoting = findings
          .filter(({ method, project }) => method === "model" && project === path)
          .map(({ id, quotes }) => ({ id, quoted: quotedIn(quotes) }))
        const rules = rulebook.rules.map((rule): ReplayedRule => {
          const replay = replays.get(rule.id) ?? NO_REPLAY
          return {
            rule,
            failing: replay.failing,
            chanceTimes: replay.chances.map(({ at }) => at),
            slips: replay.chances.filter(({ verdict }) => verdict !== "kept"),
            quotedBy: quoting.flatMap(({ id, quoted }) => (quoted.includes(rule) ? id : [])),
            guard: guardDraft(rule, rulebook, replay),
          }
        })
        return {
          path,
          rules: save(rules),
          hasBreaks: rules.some(({ slips }) => slips.some(isBroken)),
          unread: rulebook.unread.map((file) => ({ project: path, ...file })),
        }
      }),
    )
  }),
}

export interface Replayed {
  readonly rules: ReadonlyArray<ReplayedRule>
  readonly unread: ReadonlyArray<UnreadFile>
}

/** An absent project stands for all of them. */
export const readReplayed = (project: string | undefined): Query<Replayed> =>
  ask(replayedModel, (projects, load) => {
    const wanted = projects.filter(({ path }) => project === undefined || path === project)
    return { rules: wanted.flatMap(({ rules }) => load(rules)), unread: wanted.flatMap(({ unread }) => unread) }
  })

/** The rules whose checks found a break. */
export const readRulesWithBreaks: Query<ReadonlyArray<ReplayedRule>> = ask(replayedModel, (projects, load) =>
  projects
    .flatMap(({ rules, hasBreaks }) => (hasBreaks ? load(rules) : []))
    .filter(({ slips }) => slips.some(isBroken)),
)
