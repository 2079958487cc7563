import { cpSync, existsSync, renameSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { errorMessage } from "../../events/platform/disk.ts"
import { claudeConfigDirectory } from "../../pipeline/claude-code/transcripts/discover.ts"
import { builtScript } from "../scripts.ts"

export class FolderFailed extends Schema.TaggedError<FolderFailed>()("FolderFailed", { detail: Schema.String }) {
  override get message(): string {
    return `Cannot write the plugin's folder, ${pluginFolder()} (${this.detail}). Mend its permissions or free some space, and run this again.`
  }
}

/** Beside the settings that point to it, so that it outlives the clone, the npm package and the store. */
export const pluginFolder = (): string => join(claudeConfigDirectory(), "vibesenpai-plugin")

const siblings = () => ({ current: pluginFolder(), next: `${pluginFolder()}.new`, previous: `${pluginFolder()}.old` })

const remove = (path: string): void => rmSync(path, { recursive: true, force: true, maxRetries: 3 })

const attempt = (change: () => void): Effect.Effect<void, FolderFailed> =>
  Effect.try({ try: change, catch: (error) => new FolderFailed({ detail: errorMessage(error) }) })

/** Copies the running release into place. It is swapped in whole, so an open session never meets half a plugin. */
export const copyPlugin: Effect.Effect<void, FolderFailed> = attempt(() => {
  const { current, next, previous } = siblings()
  for (const leftover of [next, previous]) remove(leftover)
  const running = dirname(dirname(builtScript("cli.cjs")))
  cpSync(running, next, { recursive: true, filter: (path) => path !== join(running, ".git") })
  if (existsSync(current)) renameSync(current, previous)
  renameSync(next, current)
  remove(previous)
})

export const removePlugin: Effect.Effect<void, FolderFailed> = attempt(() => Object.values(siblings()).forEach(remove))
