import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Spawner } from "../../../events/platform/programs.ts"
import { type ClaudeError, listFromClaude, runClaude } from "./command.ts"

/** The plugin's folder is also its marketplace, under the same name. */
const NAME = "vibesenpai"
export const PLUGIN_ID = `${NAME}@${NAME}`

const Plugin = Schema.Struct({
  id: Schema.String,
  version: Schema.optional(Schema.String),
  enabled: Schema.optional(Schema.Boolean),
  installedAt: Schema.optional(Schema.String),
  installPath: Schema.optional(Schema.String),
  /** A plugin from a folder runs from there, and not from Claude Code's copy. */
  readFromFolder: Schema.optional(Schema.String),
  folderVersion: Schema.optional(Schema.String),
  errors: Schema.optional(Schema.Array(Schema.String)),
})
export type Plugin = typeof Plugin.Type

export const versionOf = (plugin: Plugin): string => plugin.folderVersion ?? plugin.version ?? "unknown"

/** Our plugin as Claude Code has it, from any marketplace. */
export const installedPlugins: Effect.Effect<ReadonlyArray<Plugin>, ClaudeError, Spawner> = Effect.map(
  listFromClaude(Plugin, "plugin", "list"),
  (plugins) => plugins.filter(({ id }) => id.startsWith(`${NAME}@`)),
)

/** Each step may be repeated: adding points the marketplace at the folder, and installing also enables. */
export const register = Effect.fnUntraced(function* (folder: string, isUpgrade: boolean) {
  yield* runClaude("plugin", "marketplace", "add", folder)
  yield* runClaude("plugin", "install", PLUGIN_ID, "--scope", "user")
  if (isUpgrade) yield* runClaude("plugin", "update", PLUGIN_ID, "--scope", "user")
})

/** Gives whether there was anything to remove. Removing a marketplace uninstalls its plugins in every scope. */
export const unregister: Effect.Effect<boolean, ClaudeError, Spawner> = Effect.gen(function* () {
  const plugins = yield* installedPlugins
  const marketplaces = yield* listFromClaude(Schema.Struct({ name: Schema.String }), "plugin", "marketplace", "list")
  const hasMarketplace = marketplaces.some(({ name }) => name === NAME)
  if (hasMarketplace) yield* runClaude("plugin", "marketplace", "remove", NAME)
  for (const { id } of plugins) if (id !== PLUGIN_ID || !hasMarketplace) yield* runClaude("plugin", "uninstall", id)
  return hasMarketplace || plugins.length > 0
})
