// What a project's agent is told already.
import * as Effect from "effect/Effect"
import type { Finding } from "../../../projections/findings/merge.ts"
import { setupProjection } from "../../../projections/fixes/setup.ts"
import { maySend } from "../../../projections/jobs/queue.ts"
import { isExcludedFile } from "../../../projections/rules/excluded-files.ts"
import { Store } from "../../../projections/store/store.ts"
import { readMarkdown } from "../../claude-code/instructions/markdown.ts"
import { redact } from "../../redaction/redact.ts"
import { rawText, withThreadSource } from "../packet/thread-source.ts"
import type { Queue } from "../queue.ts"

/**
 * The lines of a project's files as they are now, and of any other file that a finding's session loaded. The user's own
 * files come only that way, since those on disk may belong to another account than the one that served the session.
 */
export const instructionsFor = Effect.fnUntraced(function* ({ state, scope }: Queue, { project, thread }: Finding) {
  const setup = yield* (yield* Store).read(setupProjection)
  const isAllowed = (path: string): boolean => !isExcludedFile(state, path)
  const files = project === "" ? [] : [...(setup.files.get(project)?.values() ?? [])]
  const loaded = yield* withThreadSource(thread, (source) => {
    const loads = source.entries
      .filter((entry) => entry._tag === "InstructionsLoaded")
      .filter(({ path, at }) => isAllowed(path) && maySend(state, scope, { thread, at }))
    const latest = new Map(loads.map((entry) => [entry.path, entry]))
    for (const { path } of files) latest.delete(path)
    // A secret of several lines is not recognised once they are apart.
    return [...latest.values()].flatMap((entry) => readMarkdown(redact(rawText(source, entry))).passages)
  }).pipe(Effect.catchTag("TranscriptUnavailable", () => Effect.succeed([])))
  return [...files.filter(({ path }) => isAllowed(path)).flatMap(({ rules }) => rules.map(([text]) => text)), ...loaded]
})
