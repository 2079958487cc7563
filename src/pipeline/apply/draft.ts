// A project's file is changed only by a rename out of, or into, a draft folder beside it. So whoever removes that
// folder can be sure that its owner changes nothing afterwards, however long it was suspended.

import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs"
import { basename, dirname, join } from "node:path"
import type * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { FixWriteBegan } from "../../events/fix-events.ts"
import { errorCode } from "../../events/platform/disk.ts"
import type { EditRefused } from "./edit.ts"
import type { Plan } from "./plan.ts"
import { BOM, onDisk, readNow } from "./project-file.ts"

const DRAFT_NAME = /^\.vibesenpai-fix-[\w-]+\.tmp$/

export const draftOf = ({ folder, write }: FixWriteBegan): string => join(folder, `.vibesenpai-fix-${write}.tmp`)

const contentOf = (draft: string): string => join(draft, "content")

// Its owner may put a file in while it is being emptied, hence the retries.
const remove = (draft: string): void => {
  if (existsSync(draft)) rmSync(draft, { recursive: true, force: true, maxRetries: 3 })
}

export const removeDraft = (draft: string): Effect.Effect<void, EditRefused> =>
  onDisk(draft, () => Result.succeed(remove(draft)))

/** Gives false if the draft was taken away meanwhile. */
const whileDraftLasts = (plan: Plan, step: () => boolean): Effect.Effect<boolean, EditRefused> =>
  onDisk(join(plan.before.project, plan.before.file), () => {
    try {
      return Result.succeed(step())
    } catch (error) {
      if (errorCode(error) === "ENOENT") return Result.succeed(false)
      throw error
    }
  })

export const writeDraft = (draft: string, plan: Plan): Effect.Effect<boolean, EditRefused> =>
  whileDraftLasts(plan, () => {
    const { realPath, hasBom } = plan.before
    const stats = statSync(realPath, { throwIfNoEntry: false })
    // A rename would replace a read-only file without complaint.
    if (stats) accessSync(realPath, constants.W_OK)
    mkdirSync(draft, { recursive: true })
    if (plan.after === undefined) return true
    const content = contentOf(draft)
    writeFileSync(content, (hasBom ? BOM : "") + plan.after, { flag: "wx", flush: true, mode: stats ? 0o600 : 0o666 })
    if (stats && process.getuid?.() === 0) chownSync(content, stats.uid, stats.gid)
    if (stats) chmodSync(content, stats.mode)
    return true
  })

/** Replaces the file in one step, or removes it. Gives false if it is no longer as the plan found it. */
export const publishDraft = (draft: string, plan: Plan): Effect.Effect<boolean, EditRefused> =>
  whileDraftLasts(plan, () => {
    const { project, file, realPath, text } = plan.before
    // The log does not know of a writer whose project was forgotten since, or who uses another store.
    for (const name of readdirSync(dirname(draft)))
      if (DRAFT_NAME.test(name) && name !== basename(draft)) remove(join(dirname(draft), name))
    const now = readNow(project, file)
    if (Result.isFailure(now) || now.success.text !== text || now.success.realPath !== realPath) return false
    if (plan.after === undefined) renameSync(realPath, contentOf(draft))
    else renameSync(contentOf(draft), realPath)
    return true
  })
