// The model's groups of its own findings, as causes.
import * as Effect from "effect/Effect"
import type { Cause, FixDraft } from "../findings/cause.ts"
import type { Finding } from "../findings/merge.ts"
import { matters } from "../findings/minor.ts"
import { ruleGlobs } from "../fixes/remedy.ts"
import { type Group, type Grouping, groupingProjection, groupOf } from "../jobs/grouping.ts"
import { groupedBy } from "../memo.ts"
import { type Query, Store } from "../store/store.ts"

/** A rule for the whole group is scoped only if its findings have files in common. Others will turn up anywhere. */
const scopeOf = (findings: ReadonlyArray<Finding>): ReadonlyArray<string> => {
  const globs = findings.map(({ remedy }) => ruleGlobs(remedy))
  const all = [...new Set(globs.flat())].sort()
  const covers = (glob: string, other: string): boolean =>
    other === glob || (glob.endsWith("/**") && other.startsWith(glob.slice(0, -2)))
  return all.some((glob) => globs.every((own) => own.some((other) => covers(glob, other)))) ? all : []
}

const draftOf = ({ fix }: Group, findings: ReadonlyArray<Finding>): FixDraft | undefined =>
  fix && { _tag: "Rule", title: fix.title, text: fix.rule, paths: scopeOf(findings), isForAllProjects: false }

const causesOf = (grouping: Grouping, findings: ReadonlyArray<Finding>): ReadonlyArray<Cause> =>
  [...groupedBy(findings, ({ id }) => groupOf(grouping, id))].flatMap(([group, members]) => {
    const lead = members.find(matters) ?? members[0]
    const isAlone = members.length === 1
    if (!group || !lead || (isAlone && group.title === undefined)) return []
    const title = (!isAlone && group.title) || lead.headline
    return [{ key: group.key, title, draft: draftOf(group, members), findings: members }]
  })

/** `findings` come newest first. A cause with no draft is one for which the model advised no rule. */
export const readGroupCauses = (findings: ReadonlyArray<Finding>): Query<ReadonlyArray<Cause>> =>
  Effect.map(
    Store.use((store) => store.read(groupingProjection)),
    (grouping) => causesOf(grouping, findings),
  )
