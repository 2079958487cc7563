import * as Schema from "effect/Schema"
import { Answer } from "../../events/finding-events.ts"

const Text = Schema.String
const Opened = Schema.Struct({ type: Schema.Literals(["finding", "fix"]), id: Text })

export const Tab = Schema.Literals(["findings", "fixes", "health"])
export type Tab = typeof Tab.Type

/** Where the user is in the pane. The module holds it, and sends it with each request. */
export const Place = Schema.Struct({
  tab: Tab,
  all: Schema.Boolean,
  /** Drawn in place of the tab's list. */
  opened: Schema.NullOr(Opened),
  page: Schema.Int,
  showsAnswered: Schema.Boolean,
  /** The fixes ticked to be applied together. */
  picked: Schema.Array(Text),
  /** When each project had last been looked at as the pane opened, so that what was new stays new until it closes. */
  lastLooks: Schema.NullOr(Schema.Array(Schema.Tuple([Text, Schema.Int]))),
})
export type Place = typeof Place.Type

export const Action = Schema.TaggedUnion({
  Answer: { finding: Text, answer: Answer },
  Apply: { fix: Text },
  ApplyPicked: {},
  SwitchJudge: { isOn: Schema.Boolean },
})
export type Action = typeof Action.Type

export const PaneRequest = Schema.Struct({ place: Place, action: Schema.optional(Action) })
export type PaneRequest = typeof PaneRequest.Type
