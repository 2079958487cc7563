import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import { MAX_COMMIT_BYTES } from "../../events/log/envelope.ts"
import { StoreFailed } from "../../events/log/errors.ts"
import { newId } from "../../events/log/event-log.ts"
import type { Verification } from "../../events/log/verify.ts"
import { writeAtomically } from "../../events/platform/atomic-write.ts"
import { errorCode, errorMessage } from "../../events/platform/disk.ts"
import { nodeEnvironment } from "../../events/platform/environment.ts"
import { entries, entriesAt, exists, remove, requireAccess, stat } from "../../events/platform/files.ts"
import { parseLogName, snapshotsPath } from "../../events/store-paths.ts"
import { isSnapshotDamaged } from "../../projections/store/snapshots.ts"
import { hint } from "../hints/hint.ts"
import { counted, shortPath } from "../views/words.ts"
import { type Check, checksOf } from "./check.ts"

const nearestExisting = (path: string): string =>
  exists(path) || dirname(path) === path ? path : nearestExisting(dirname(path))

/** Only a real write shows a full disk or a used-up quota. It leaves nothing behind, not even the store's folder. */
const tryWriting = (home: string): void => {
  // This comes first since it calls a file no folder on every system.
  const held = exists(home) ? entries(home) : []
  const draftFolder = nearestExisting(home)
  const probe = join(draftFolder, `.vibesenpai-probe-${newId()}`)
  writeAtomically(probe, Buffer.alloc(MAX_COMMIT_BYTES), { sync: true, draftFolder })
  remove(probe)
  for (const { name } of held)
    if (parseLogName(name) || name === "snapshots") requireAccess(join(home, name), "read", "write")
}

export const storeProblem = (error: StoreFailed): Check =>
  checksOf("store").problem(`Cannot use ${shortPath(error.home)} (${error.detail}).`, `${error.advice}.`)

export const checkStore = (home: string): Effect.Effect<Check> => {
  const { ok, warning } = checksOf("store")
  const look = (): Check => {
    tryWriting(home)
    const stats = stat(home)
    if (!stats) return ok(`${shortPath(home)} will be made on first use`)
    return nodeEnvironment.platform !== "win32" && stats.mode & 0o077
      ? warning(`Other users can look into ${shortPath(home)}.`, "Run `chmod 700` on it.")
      : ok(`${shortPath(home)} is writable`)
  }
  const failed = (error: unknown) => new StoreFailed({ home, code: errorCode(error), detail: errorMessage(error) })
  return Effect.match(Effect.try({ try: look, catch: failed }), {
    onSuccess: (check) => check,
    onFailure: storeProblem,
  })
}

export const checkLog = ({ commits, problems, unknownEvents }: Verification): Check => {
  const { ok, warning } = checksOf("log")
  const [first] = problems
  if (first)
    return warning(
      `The log is damaged in ${counted(problems.length, "place")}, first at line ${first.line}. The rest of it opens.`,
      `${hint("verify")} lists them. A killed write or a full disk leaves such lines, and they cost nothing that was acknowledged.`,
    )
  return unknownEvents > 0
    ? warning(`The log has ${counted(unknownEvents, "event")} from a newer release.`, "Upgrade vibesenpai.")
    : ok(`${counted(commits, "commit")}, no damage`)
}

/** To be run before anything reads the store, which would mend them unremarked. */
export const checkSnapshots = Effect.fnUntraced(function* (home: string) {
  const { ok, warning } = checksOf("snapshots")
  const snapshots = entriesAt(snapshotsPath(home)).flatMap(({ name: file }) => {
    const [, name, version] = /^(.+)-v(\d+)\.f\d+\.snapshot$/.exec(file) ?? []
    return name ? [{ file, name, version: Number(version) }] : []
  })
  const damaged = yield* Effect.filter(snapshots, (snapshot) => isSnapshotDamaged(home, snapshot))
  return damaged.length === 0
    ? ok(`${counted(snapshots.length, "snapshot")}, no damage`)
    : warning(
        `Damaged: ${damaged.map(({ file }) => file).join(", ")}.`,
        `Nothing is lost: snapshots are a cache. ${hint("replay")} rebuilds them from the log.`,
      )
})
