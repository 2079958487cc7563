import type { Remedy } from "../../events/finding-events.ts"
import type { Finding } from "../findings/merge.ts"
import { isGeneral } from "../general-wording.ts"

/** Whether a finding shows a standing preference or a project fact. `unknown` leaves that to the judge's grouping. */
export type Lasting = "yes" | "unknown"

/** Version 0.1.0 logged no lesson, and kept a rule for all but a one-off. */
export const mayLast = ({ lesson, rule }: Pick<Remedy, "lesson" | "rule">): boolean =>
  lesson === undefined ? rule !== undefined : lesson === "preference" || lesson === "project_fact"

/** Where there is no lesson, the developer's quoted words must say it. */
export const lastingOf = ({ remedy = {}, quotes }: Finding): Lasting | undefined => {
  if (!mayLast(remedy)) return undefined
  const wasSaid = quotes.some(({ speaker, text }) => speaker === "developer" && isGeneral(text))
  return remedy.lesson !== undefined || wasSaid ? "yes" : "unknown"
}
