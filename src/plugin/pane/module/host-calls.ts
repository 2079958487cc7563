import type { Draft, Drawing, Notice } from "../reply.ts"
import type { PaneRequest } from "../request.ts"
import type { Timer } from "./host.ts"

/** What the pane asks of Claude Code. */
export interface Host {
  /** Runs a script of the plugin, with its arguments. */
  readonly run: (
    script: string,
    args: ReadonlyArray<string>,
    stdin: string,
  ) => Promise<{ exitCode: number; stdout: string; stderr: string }>
  readonly sizeOf: (path: string) => Promise<number>
  readonly every: (milliseconds: number, tick: () => Promise<void>) => Timer
  readonly redraw: () => void
  readonly focus: (key: string) => Promise<unknown>
  readonly scrollToTop: () => Promise<unknown>
  readonly readPrompt: () => Promise<string>
  readonly fillPrompt: (text: string) => Promise<boolean>
  readonly copy: (text: string) => Promise<boolean>
}

const NEEDS_NODE =
  "vibesenpai needs Node.js 20.20 or later on the PATH that Claude Code starts with. Install it from nodejs.org, then restart Claude Code."

const ask = async (host: Host, script: string, args: ReadonlyArray<string>, request: object): Promise<string> => {
  const { exitCode, stdout, stderr } = await host.run(script, args, JSON.stringify(request)).catch((error) => {
    throw new Error(`${NEEDS_NODE} (${causeOf(error)})`)
  })
  if (exitCode === 0) return stdout
  throw new Error(stderr.trim() || `${script} ended with status ${exitCode}.`)
}

export const causeOf = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error)).replace(/[\p{Cc}\p{Bidi_Control}]+/gu, " ").slice(0, 600)

/** The command's answer as text. A failure is an answer too: a handler that throws hands the command to the model. */
export const tell = (host: Host, command: string, args: string): Promise<string> =>
  ask(host, "cli.cjs", ["slash", "unhurried"], { command_name: command, command_args: args })
    .then((reply): string => JSON.parse(reply).reason)
    .catch(causeOf)

export const noticeOf = (text: string, tone: "good" | "bad"): Notice => ({ line: { type: "line", text, tone } })

/** The CLI is of the same build as this module, so its reply is taken as typed. */
export const askForDrawing = async (host: Host, request: PaneRequest): Promise<Drawing> =>
  JSON.parse(await ask(host, "pane.cjs", [], request))

/** Puts a request in the prompt box, if that is empty. Only the user can send it. */
export const draft = async (host: Host, { request, advice }: Draft): Promise<Notice> => {
  const typed = await host.readPrompt()
  if (typed === request) return noticeOf("The request is in the prompt box already.", "good")
  if (typed.trim() !== "") return noticeOf("The prompt box holds a draft. Send or clear it, then Apply again.", "bad")
  return (await host.fillPrompt(request))
    ? noticeOf(advice, "good")
    : noticeOf("The prompt box is not free. Answer any open question, then Apply again.", "bad")
}

export const copyText = async (host: Host, text: string): Promise<Notice> =>
  (await host.copy(text))
    ? noticeOf("Copied to the clipboard.", "good")
    : noticeOf("No clipboard could be reached. `/vibesenpai:fixes` prints the hook.", "bad")
