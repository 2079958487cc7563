import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { ungroupFinding } from "../../actions/answer.ts"
import { withStore } from "../../actions/with-store.ts"
import { hint } from "../../hints/hint.ts"
import { shortId } from "../../views/words.ts"
import { idArgument, jsonFlag, switchFlag } from "../flags.ts"
import { printJson, say } from "../output.ts"

const parameters = { id: idArgument, undo: switchFlag("undo", "Put it back"), json: jsonFlag }

export const ungroup = Command.make("ungroup", parameters, ({ id, undo, json }) =>
  withStore(
    Effect.flatMap(ungroupFinding(id, undo), ({ message, ...result }) => {
      const wayBack = undo ? "" : ` To take that back: ${hint(`ungroup ${shortId(result.id)} --undo`)}.`
      return json ? printJson(result) : say(message + wayBack)
    }),
  ),
).pipe(Command.withDescription("Take a finding out of a problem that it does not belong to"))
