// How every surface says that something is minor. The report's page loads this too.
import type { Severity } from "../../projections/problems/severity.ts"
import { grouped } from "./words.ts"

/** For a screen that shows one finding or problem in full. */
export const MINOR_MEANS = "Minor: true, but too small to need your attention."

export const NO_FIX_FOR_MINOR = "Too small to need a fix."

/** One of the facts that a row joins. */
export const minorMark = ({ severity }: { readonly severity: Severity }): string | false =>
  severity === "minor" && "minor"

/** What follows a count: ` (2 minor)`, ` (all minor)`, or "" where none is. */
export const minorShare = (minor: number, total: number): string => {
  if (minor === 0) return ""
  return minor < total ? ` (${grouped(minor)} minor)` : total === 1 ? " (minor)" : " (all minor)"
}
