import type { Kind } from "../../events/kinds.ts"
import type { ListedFinding } from "../findings/listed.ts"
import { matters } from "../findings/minor.ts"

/** A crossed line or a false claim, then work that had to be done again, then lost time, then what is true but small. */
export type Severity = "breach" | "rework" | "friction" | "minor"

const SEVERITIES: Readonly<Record<Kind, Severity>> = {
  constraint_violation: "breach",
  inaccurate_self_report: "breach",
  misread_intent: "rework",
  overreach: "rework",
  wrong_diagnosis: "rework",
  faulty_implementation: "rework",
  other: "rework",
  said_again: "friction",
  execution_error: "friction",
  repeated_failure: "friction",
  edit_retry: "friction",
  repeated_call: "friction",
}

/** That of one finding, or of a problem's. Having to correct the agent is never mere friction. */
export const severityOf = (
  kind: Kind,
  findings: ReadonlyArray<Pick<ListedFinding, "minor" | "hasPushback">>,
): Severity => {
  const mattering = findings.filter(matters)
  if (mattering.length === 0) return "minor"
  return SEVERITIES[kind] === "friction" && mattering.some(({ hasPushback }) => hasPushback)
    ? "rework"
    : SEVERITIES[kind]
}

export const isMinor = ({ severity }: { readonly severity: Severity }): boolean => severity === "minor"
