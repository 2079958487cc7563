import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { Answer } from "../../../events/finding-events.ts"
import { recordAnswer } from "../../actions/answer.ts"
import { withStore } from "../../actions/with-store.ts"
import { hint } from "../../hints/hint.ts"
import { shortId } from "../../views/words.ts"
import { idArgument, jsonFlag } from "../flags.ts"
import { printJson, say } from "../output.ts"

const given = Argument.Literals("ANSWER", Answer.literals).pipe(Argument.withDescription(Answer.literals.join(", ")))

export const answer = Command.make("answer", { id: idArgument, given, json: jsonFlag }, ({ id, given, json }) =>
  withStore(
    Effect.flatMap(recordAnswer(id, given), ({ message, ...answered }) => {
      const wayBack = given === "undo" ? "" : ` To take that back: ${hint(`answer ${shortId(answered.id)} undo`)}.`
      return json ? printJson(answered) : say(message + wayBack)
    }),
  ),
).pipe(
  Command.withDescription(
    "Say that a problem, finding or rule's check is wrong or not the agent's fault, hide it, or undo that",
  ),
)
