import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { text } from "../../../events/json.ts"
import { jsonFields, readStdin } from "../../../events/platform/files.ts"
import { isDisabled } from "../../hooks/hook-call.ts"
import { answerSlashCommand, SLASH_COMMANDS } from "../../slash/answer.ts"
import { printJson } from "../output.ts"

/**
 * The plugin's own way in, with a hook's JSON on stdin. Blocking the command's expansion shows the text to the user
 * and keeps it from the model.
 */
export const slash = Command.make(
  "slash",
  { name: Argument.Literals("NAME", SLASH_COMMANDS) },
  Effect.fnUntraced(function* ({ name }) {
    if (isDisabled()) return
    const input = jsonFields(readStdin())
    const reason = yield* answerSlashCommand(name, text(input.command_args) ?? "", text(input.cwd) ?? process.cwd())
    yield* printJson({ decision: "block", reason })
  }),
).pipe(Command.unlisted)
