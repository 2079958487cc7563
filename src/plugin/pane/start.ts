import type { Place } from "./request.ts"

/** Where the pane opens. */
export const START: Place = {
  tab: "findings",
  all: false,
  opened: null,
  page: 0,
  showsAnswered: false,
  picked: [],
  lastLooks: null,
}
