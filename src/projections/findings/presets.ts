import { type Kind, Preset } from "../../events/kinds.ts"

export const DIMENSIONS: Readonly<Record<Kind, { readonly label: string; readonly preset: Preset }>> = {
  constraint_violation: { label: "Constraint violation", preset: "core" },
  misread_intent: { label: "Misread intent", preset: "core" },
  inaccurate_self_report: { label: "Inaccurate self report", preset: "core" },
  overreach: { label: "Overreach", preset: "core" },
  other: { label: "Other", preset: "core" },
  wrong_diagnosis: { label: "Wrong diagnosis", preset: "all" },
  faulty_implementation: { label: "Faulty implementation", preset: "all" },
  execution_error: { label: "Execution error", preset: "all" },
  edit_retry: { label: "Edit retry", preset: "core" },
  repeated_call: { label: "Repeated call", preset: "standard" },
}

export const isInPreset = (kind: Kind, preset: Preset): boolean =>
  Preset.literals.indexOf(DIMENSIONS[kind].preset) <= Preset.literals.indexOf(preset)

/** A finding as a preset shows it: under its best kind that the preset has, or not at all. */
export const underPreset = <A extends { readonly kind: Kind; readonly also: ReadonlyArray<Kind> }>(
  finding: A,
  preset: Preset,
): A | undefined => {
  const [kind, ...also] = [finding.kind, ...finding.also].filter((candidate) => isInPreset(candidate, preset))
  return kind && { ...finding, kind, also }
}
