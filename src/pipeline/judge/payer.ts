import { readFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import type { Settings } from "../../projections/settings.ts"
import { fields, list } from "../transcripts/json.ts"

type Environment = Readonly<Record<string, string | undefined>>

/** With any of these, Claude Code is paid for through something that only it knows how to reach. */
const OTHER_PROVIDERS = [
  "CLAUDE_CODE_USE_BEDROCK",
  "CLAUDE_CODE_USE_VERTEX",
  "CLAUDE_CODE_USE_FOUNDRY",
  "ANTHROPIC_AUTH_TOKEN",
]

/** Claude Code asks before using a key that it finds in the environment, and remembers a no by the key's end. */
const wasDeclined = (key: string, env: Environment): boolean => {
  try {
    const config: unknown = JSON.parse(readFileSync(join(env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"), "utf8"))
    return list(fields(fields(config).customApiKeyResponses).rejected).includes(key.slice(-20))
  } catch {
    return false
  }
}

export interface Payer {
  readonly transport: "sdk" | "claude"
  /** The key that may be billed. One that the user told Claude Code not to use is left out. */
  readonly apiKey: string | undefined
  readonly description: string
}

/** Whoever pays for Claude Code pays for the judge. */
export const payerOf = (settings: Settings, env: Environment = process.env): Payer => {
  const chosen = settings["judge.transport"]
  const key = env.ANTHROPIC_API_KEY?.trim() || undefined
  const apiKey = key !== undefined && (chosen === "sdk" || !wasDeclined(key, env)) ? key : undefined
  const paysByKey = apiKey !== undefined && !OTHER_PROVIDERS.some((name) => env[name] && env[name] !== "0")
  const transport = chosen === "auto" ? (paysByKey ? "sdk" : "claude") : chosen
  const description =
    transport === "sdk" || paysByKey ? "your ANTHROPIC_API_KEY" : "the account Claude Code is signed in to"
  return { transport, apiKey, description }
}
