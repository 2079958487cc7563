// Claude Code ends a slash command's hook after five seconds, and then hands the command to the model. Rebuilding the
// views can take longer and no timer can interrupt it, so a child process does the work, and goes on if we stop waiting.
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as ChildProcess from "effect/process/ChildProcess"
import * as Stream from "effect/Stream"
import { text } from "../../events/json.ts"
import { jsonFields } from "../../events/platform/files.ts"
import { shellCommand } from "../hints/hint.ts"
import { builtScript } from "../scripts.ts"
import { REBUILDING } from "./answer.ts"
import { isJudgeOff, type SlashCommand } from "./slash-command.ts"
import { cliArguments } from "./through-cli.ts"

/** Counted from the start of the hook. */
export const WORKING_TIME_MS = 3000
/** The same, when the pane's module asks, which has no such limit. */
export const UNHURRIED_TIME_MS = 30_000
/** How long after that an answer is still waited for. */
const FINISHING_TIME_MS = 1000

const TURNING_OFF =
  "The judge is being turned off in the background, while vibesenpai rebuilds its views. /vibesenpai:judge will confirm it in a moment."
const noAnswer = (): string =>
  `vibesenpai stopped before it could answer. Run \`${shellCommand("doctor")}\` in a shell.`

/** Any other command only shows something, or asks first. */
const makesChange = ([name, ...rest]: ReadonlyArray<string>): boolean =>
  name === "scan" ||
  name === "answer" ||
  name === "report" ||
  (name === "config" && (rest[0] === "set" || rest[0] === "unset")) ||
  ((name === "fix" || name === "forget") && rest.includes("--yes"))

const stillAtWork = (command: SlashCommand): string => {
  const args = cliArguments(command)
  if (args === undefined) return isJudgeOff(command) ? TURNING_OFF : REBUILDING
  return makesChange(args)
    ? `/vibesenpai:${command.name} is taking a while, and will finish in the background.`
    : `/vibesenpai:${command.name} did not answer in time, and changed nothing. Try again in a moment, or give the same arguments to \`${shellCommand(command.name)}\` in a shell.`
}

/** The child's first line. It may have more to do after that, and is never killed. */
export const answerOfChild = (command: SlashCommand) =>
  Effect.gen(function* () {
    const child = yield* ChildProcess.make(
      process.execPath,
      [builtScript("cli.cjs"), "slash", JSON.stringify(command)],
      {
        detached: true,
        windowsHide: true,
        stdin: "ignore",
        stderr: "ignore",
      },
    ).pipe(
      Effect.tap(({ unref }) => unref),
      Effect.uninterruptible,
    )
    const line = yield* child.stdout.pipe(Stream.decodeText, Stream.splitLines, Stream.runHead)
    return text(jsonFields(Option.getOrUndefined(line)).answer) ?? noAnswer()
  }).pipe(
    Effect.scoped,
    Effect.catchCause(() => Effect.sync(noAnswer)),
  )

/** The answer, or else word that the work goes on. */
export const inTime = Effect.fnUntraced(function* <R>(command: SlashCommand, answer: Effect.Effect<string, never, R>) {
  const timeLeft = command.deadline + FINISHING_TIME_MS - (yield* Clock.currentTimeMillis)
  return yield* Effect.timeoutOrElse(answer, {
    duration: Math.max(1, timeLeft),
    orElse: () => Effect.sync(() => stillAtWork(command)),
  })
})
