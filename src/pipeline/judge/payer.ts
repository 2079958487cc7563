import { readFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import type { Environment } from "../../events/store-paths.ts"
import type { Settings } from "../../projections/settings.ts"
import { claudeConfigDirectory } from "../transcripts/discover.ts"
import { type Fields, fields, list } from "../transcripts/json.ts"

/** With any of these, Claude Code is paid for through something that only it knows how to reach. */
const OTHER_PROVIDERS = [
  "CLAUDE_CODE_USE_BEDROCK",
  "CLAUDE_CODE_USE_VERTEX",
  "CLAUDE_CODE_USE_FOUNDRY",
  "ANTHROPIC_AUTH_TOKEN",
]
/** Claude Code follows these, and Node's `fetch` would go around them. */
const OTHER_ROUTES = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "CLAUDE_CODE_CLIENT_CERT"]

const readFields = (path: string): Fields => {
  try {
    return fields(JSON.parse(readFileSync(path, "utf8").trim()))
  } catch {
    return {}
  }
}

/** Claude Code asks before using a key that it finds, and remembers the answer by the key's end. */
const isKeyInUse = (key: string, env: Environment): boolean => {
  const config = readFields(join(env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"))
  const wasAnswered = (answer: string): boolean =>
    list(fields(config.customApiKeyResponses)[answer]).includes(key.slice(-20))
  return !wasAnswered("rejected") && (wasAnswered("approved") || !config.oauthAccount)
}

export interface Payer {
  readonly transport: "sdk" | "claude"
  /** The key that may be billed. One that Claude Code itself would not use is left out. */
  readonly apiKey: string | undefined
  readonly description: string
}

/** Whoever pays for Claude Code pays for the judge. */
export const payerOf = (settings: Settings, env: Environment = process.env): Payer => {
  const chosen = settings["judge.transport"]
  const key = env.ANTHROPIC_API_KEY?.trim() || undefined
  const apiKey = key !== undefined && (chosen === "sdk" || isKeyInUse(key, env)) ? key : undefined
  // A hook inherits the `env` of the user's settings, but a shell does not, and would miss a gateway named there.
  const configured = fields(readFields(join(claudeConfigDirectory(env), "settings.json")).env)
  const isRerouted = Object.keys(configured).some((name) => name.startsWith("ANTHROPIC_") && env[name] === undefined)
  const isSet = (name: string): boolean => !["", "0", "false"].includes(String(env[name] ?? configured[name] ?? ""))

  const hasOtherProvider = OTHER_PROVIDERS.some(isSet)
  const paysByKey = !hasOtherProvider && (apiKey !== undefined || Boolean(configured.ANTHROPIC_API_KEY))
  const canGoDirect = paysByKey && apiKey !== undefined && !isRerouted && !OTHER_ROUTES.some(isSet)
  const transport = chosen === "auto" ? (canGoDirect ? "sdk" : "claude") : chosen
  const account = hasOtherProvider
    ? "the provider Claude Code is set to use"
    : "the account Claude Code is signed in to"
  return { transport, apiKey, description: transport === "sdk" || paysByKey ? "your ANTHROPIC_API_KEY" : account }
}
