// Every command that a message suggests is written by one of these, so that it works where the message is read.
import { nodeEnvironment } from "../../events/platform/environment.ts"
import { once } from "../../projections/memo.ts"
import { builtScript } from "../scripts.ts"
import { inClone, programFor } from "./program.ts"
import { isInSession } from "./session.ts"
import { SLASH_NAMES } from "./slash-names.ts"

/** In a session only Stop starts the judge, and its slash command takes none of these. */
const SHELL_ONLY = /^judge (?:run|preview|status --json)/

const hasSlashCommand = (words: string): boolean =>
  SLASH_NAMES.some((name) => name === words.split(" ", 1)[0]) && !SHELL_ONLY.test(words)

/** It searches PATH, and a report has a command for each fix. */
const programAnywhere = once(() => programFor(builtScript("cli.cjs"), nodeEnvironment))

export const shellCommand = (words: string): string =>
  `${inClone(nodeEnvironment) ?? programAnywhere()} ${words}`.trimEnd()

/** What the reader types to run `words`, such as `fix undo ID`. */
export const commandFor = (words: string): string =>
  isInSession() && hasSlashCommand(words) ? `/vibesenpai:${words}` : shellCommand(words)

/** The same for a report, whose reader may paste it into any folder's shell. */
export const commandAnywhere = (words: string): string =>
  isInSession() ? commandFor(words) : `${programAnywhere()} ${words}`

/** A command as it stands in a sentence. */
export const hint = (words: string): string =>
  `\`${commandFor(words)}\`${isInSession() && !hasSlashCommand(words) ? " in a shell" : ""}`
