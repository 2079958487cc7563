import { join } from "node:path"
import * as Effect from "effect/Effect"
import type { FixApplied, FixEvent, Made } from "../../events/fix-events.ts"
import { type FixSummary, isGuard } from "../../projections/fixes/fix.ts"
import { type Setup, setupProjection } from "../../projections/fixes/setup.ts"
import { Store } from "../../projections/store.ts"
import { projectFileChanges } from "./agent-files.ts"
import { withoutRule, withRule } from "./edit-rules.ts"
import { withEntries, withoutEntries } from "./edit-settings.ts"
import { type ProjectFile, readProjectFile, writeProjectFile } from "./project-file.ts"

/** A change to one file, worked out and not yet written. */
export interface Plan {
  readonly before: ProjectFile
  readonly after: string | undefined
  readonly event: FixEvent
}

/** A fix as `FixApplied` records it. */
export const asApplied = (fix: FixSummary, made: ReadonlyArray<Made>): FixApplied => ({
  ...{ _tag: "FixApplied", project: fix.project, fix: fix.id, type: fix.type, file: fix.file },
  ...{ added: isGuard(fix) ? fix.entries : [fix.text], paths: fix.paths, made },
})

export const planApply = Effect.fnUntraced(function* (setup: Setup, fix: FixSummary) {
  const before = yield* readProjectFile(fix.project, fix.file)
  const path = join(fix.project, fix.file)
  const edited = yield* Effect.fromResult(
    isGuard(fix) ? withEntries(path, before.text, fix.entries) : withRule(path, before.text, fix),
  )
  // Whichever fix is undone last clears away what the first one made.
  const earlier = [...setup.applied.values()].filter(
    ({ project, file }) => project === fix.project && file === fix.file,
  )
  const applied = asApplied(fix, [...new Set([...edited.made, ...earlier.flatMap(({ made }) => made)])])
  // An entry that the user already had is theirs to keep.
  const added = applied.added.filter(
    (each) => !edited.alreadyHad?.includes(each) || setup.applied.get(fix.id)?.added.includes(each),
  )
  return { before, after: edited.text, event: { ...applied, added } } satisfies Plan
})

export const planUndo = Effect.fnUntraced(function* (applied: FixApplied) {
  const { project, fix, file, added, paths, made } = applied
  const before = yield* readProjectFile(project, file)
  const path = join(project, file)
  const edited = yield* Effect.fromResult(
    isGuard(applied)
      ? withoutEntries(path, before.text, added, made)
      : withoutRule(path, before.text, { text: added[0] ?? "", paths }, made),
  )
  return { before, after: edited.text, event: { _tag: "FixUndone", project, fix } } satisfies Plan
})

/** Logs what a project's files hold now, without waiting for a scan. */
export const lookAtProject = Effect.fnUntraced(function* (project: string) {
  const store = yield* Store
  for (const event of projectFileChanges(yield* store.read(setupProjection), project)) yield* store.record(event)
})

export const carryOut = Effect.fnUntraced(function* ({ before, after, event }: Plan) {
  yield* writeProjectFile(before, after)
  yield* (yield* Store).record(event)
  yield* lookAtProject(before.project)
}, Effect.uninterruptible)
