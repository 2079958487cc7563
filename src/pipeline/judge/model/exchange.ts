import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { errorMessage } from "../../../events/log/disk.ts"
import { type Model, ModelFailed } from "./model.ts"

const onDisk = <A>(run: () => A): Effect.Effect<A, ModelFailed> =>
  Effect.try({ try: run, catch: (error) => new ModelFailed({ why: "setup", detail: errorMessage(error), tokens: 0 }) })

/** Calls no model: requests are left in a folder, and answers are taken from it. */
export const exchangeModel = (folder: string): Model["Service"] => ({
  transport: "exchange",
  name: "exchange",
  worstCase: () => 0,
  offer: ({ hash, system, prompt, schema }) =>
    onDisk(() => {
      const path = join(folder, `${hash}.request.json`)
      const isNew = !existsSync(path)
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      if (isNew) writeFileSync(path, `${JSON.stringify({ system, prompt, schema }, null, 2)}\n`, { mode: 0o600 })
      return existsSync(join(folder, `${hash}.reply.json`)) ? "ready" : isNew ? "offered" : "waiting"
    }),
  ask: ({ hash }) => onDisk(() => ({ text: readFileSync(join(folder, `${hash}.reply.json`), "utf8"), tokens: 0 })),
})
