import { join } from "node:path"
import * as Effect from "effect/Effect"
import type { FailureCause } from "../../events/judge-events.ts"
import { writeAtomically } from "../../events/platform/atomic-write.ts"
import { errorMessage } from "../../events/platform/disk.ts"
import { exists, readBytes, stat } from "../../events/platform/files.ts"
import { type Model, ModelFailed } from "./model.ts"

const MAX_REPLY_BYTES = 1_000_000

const onDisk = <A>(run: () => A, why: FailureCause = "setup"): Effect.Effect<A, ModelFailed> =>
  Effect.try({ try: run, catch: (error) => new ModelFailed({ why, detail: errorMessage(error), tokens: 0 }) })

const readReply = (path: string): string => {
  const stats = stat(path)
  if (!stats?.isFile() || stats.size > MAX_REPLY_BYTES) throw new Error("a reply must be a file of 1 MB at most")
  const reply = new TextDecoder("utf-8", { fatal: true }).decode(readBytes(path))
  if (reply.trim() === "") throw new Error("it is empty")
  return reply
}

/** Calls no model: requests are left in a folder, and answers are taken from it. */
export const exchangeModel = (folder: string): Model["Service"] => ({
  transport: "exchange",
  name: "exchange",
  worstCase: () => 0,
  offer: ({ hash, system, prompt, schema }) =>
    onDisk(() => {
      const path = join(folder, `${hash}.request.json`)
      const isNew = !exists(path)
      if (isNew) writeAtomically(path, `${JSON.stringify({ system, prompt, schema }, null, 2)}\n`)
      return exists(join(folder, `${hash}.reply.json`)) ? "ready" : isNew ? "offered" : "waiting"
    }),
  ask: ({ hash }) => onDisk(() => ({ text: readReply(join(folder, `${hash}.reply.json`)), tokens: 0 }), "malformed"),
})
