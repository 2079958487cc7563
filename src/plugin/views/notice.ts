import { payerOf } from "../../pipeline/claude-code/settings/payer.ts"
import type { Settings } from "../../projections/status/settings.ts"
import { grouped } from "./words.ts"

/** Shown once before anything is spent: what is sent, who pays, and how to stop it. */
export const judgeNotice = (settings: Settings, howToStop: string): string =>
  `The judge has a model (${settings["judge.model"]}) read redacted copies of your ${settings["judge.catchUp"]} newest sessions and of new ones, in the background: ` +
  "what you and the agent wrote, the agent's instructions, the files and commands that it and its subagents used, and a few lines of output, but no diffs. " +
  "To check your rules, it also reads those projects' instruction files, scripts and git hooks, and your own CLAUDE.md. " +
  `It is billed to ${payerOf(settings).description}, at most ${grouped(settings["judge.dailyTokens"])} tokens a day. A session goes only to the provider and account that served it. Stop it with ${howToStop}.`
