import * as Schema from "effect/Schema"
import { Answer, FindingEvent } from "../../events/finding-events.ts"
import { FindingId } from "../../events/ids.ts"
import { selectEvents } from "../../events/select-events.ts"
import type { Projection } from "../projection.ts"

/** What the user has said and seen. It is kept out of the read models, so that a key press rebuilds none of them. */
export interface Answers {
  readonly given: Map<FindingId, Exclude<Answer, "undo">>
  /** When each project's findings were last looked at. The empty key stands for all projects. */
  readonly viewedAt: Map<string, number>
}

const findingEvents = selectEvents(FindingEvent)

const isSnapshot = Schema.is(
  Schema.Struct({
    given: Schema.Array(Schema.Tuple([FindingId, Answer.pick(["wrong", "not-agent", "hide"])])),
    viewedAt: Schema.Array(Schema.Tuple([Schema.String, Schema.Int])),
  }),
)

export const answersProjection: Projection<Answers> = {
  name: "answers",
  version: 1,
  empty: () => ({ given: new Map(), viewedAt: new Map() }),
  fold: (answers, commit) => {
    // The history stream is most of the log, and holds nothing that the user did.
    if (commit.stream === "history") return answers
    for (const event of findingEvents(commit.events())) {
      if (event._tag === "FindingsViewed") answers.viewedAt.set(event.project ?? "", commit.at)
      if (event._tag !== "FindingAnswered") continue
      if (event.answer === "undo") answers.given.delete(event.id)
      else answers.given.set(event.id, event.answer)
    }
    return answers
  },
  toSnapshot: ({ given, viewedAt }) => ({ given: [...given], viewedAt: [...viewedAt] }),
  fromSnapshot: (json) =>
    isSnapshot(json) ? { given: new Map(json.given), viewedAt: new Map(json.viewedAt) } : undefined,
}
