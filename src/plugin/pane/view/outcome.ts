import { applyRequest } from "../../../projections/fixes/request.ts"
import { inert } from "../../views/plain.ts"
import type { Drawing } from "../reply.ts"
import { Action } from "../request.ts"
import { line } from "./blocks.ts"
import { answerButton } from "./finding.ts"
import { ANSWERED } from "./findings.ts"
import type { Scene } from "./scene.ts"

type Outcome = Pick<Drawing, "notice" | "draft">

const drafted = ({ fixes }: Scene, ids: ReadonlyArray<string>, otherwise: string): Outcome => {
  const request = applyRequest([...fixes.all, ...fixes.ofFinding.values()].filter(({ id }) => ids.includes(id)))
  return request === "" ? { notice: { line: line(otherwise, "bad") } } : { draft: inert(request) }
}

/** What the user is told, or given, once an action is done. */
export const outcomeOf = (scene: Scene, action: Action): Outcome =>
  Action.match(action, {
    Answer: ({ finding, answer }): Outcome => ({
      notice:
        answer === "undo"
          ? { line: line("It is back among your findings.", "good") }
          : { line: line(`${ANSWERED[answer]}.`, "good"), undo: answerButton(finding, "undo", "Undo", "u") },
    }),
    Apply: ({ fix }) => drafted(scene, [fix], "This fix can no longer be applied."),
    ApplyPicked: () => drafted(scene, scene.place.picked, "Tick a fix first, with Space or a click on its box."),
    SwitchJudge: ({ isOn }): Outcome => ({
      notice: {
        line: line(
          isOn
            ? "The judge is on. It starts when the agent next finishes a turn."
            : "The judge is off. A running pass stops before its next call.",
          "good",
        ),
      },
    }),
  })
