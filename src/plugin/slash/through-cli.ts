// Most slash commands are the shell's commands of the same name, so that the two can never differ.
import * as Effect from "effect/Effect"
import * as ChildProcess from "effect/process/ChildProcess"
import * as Stream from "effect/Stream"
import { errorMessage } from "../../events/platform/disk.ts"
import type { Spawner } from "../../events/platform/programs.ts"
import { builtScript } from "../scripts.ts"
import { inert } from "../views/plain.ts"
import type { SlashCommand } from "./slash-command.ts"
import { wordsOf } from "./words.ts"

const TAKES_ALL: ReadonlyArray<SlashCommand["name"]> = ["insights", "report", "rules", "fixes"]

/** The command line's arguments for a slash command, or nothing for one that is answered in a way of its own. */
export const cliArguments = ({ name, args }: SlashCommand): ReadonlyArray<string> | undefined => {
  const words = wordsOf(args)
  const hasFlags = words.some((word) => word.startsWith("-") && word.toLowerCase() !== "--all")
  if (name === "judge" || ((name === "insights" || name === "report") && !hasFlags)) return undefined
  if (!TAKES_ALL.includes(name)) return [name, ...words]
  // The answer is text already. A flag's value may be either word, as in `--preset all`.
  const isValue = (place: number): boolean => /^--(?!all$)[^=]+$/i.test(words[place - 1] ?? "")
  const asFlags = (word: string): ReadonlyArray<string> =>
    word.toLowerCase() === "all" ? ["--all"] : word.toLowerCase() === "text" ? [] : [word]
  return [name, ...words.flatMap((word, place) => (isValue(place) ? [word] : asFlags(word)))]
}

/** All that the command printed. It has no stdin, so one that would ask first changes nothing without `--yes`. */
export const answerOfCli = (args: ReadonlyArray<string>, cwd: string): Effect.Effect<string, never, Spawner> =>
  Effect.gen(function* () {
    const child = yield* ChildProcess.make(process.execPath, [builtScript("cli.cjs"), ...args], {
      cwd,
      windowsHide: true,
      stdin: "ignore",
    })
    const printed = [child.stdout, child.stderr].map((stream) => Stream.mkString(Stream.decodeText(stream)))
    const texts = yield* Effect.all(printed, { concurrency: "unbounded" })
    return texts.join("")
  }).pipe(
    Effect.scoped,
    Effect.catch((error) => Effect.succeed(errorMessage(error))),
    Effect.map((answer) => inert(answer).trimEnd()),
  )
