import { expect, it } from "vitest"
import { gateForKind } from "../../../src/pipeline/judge/gates.ts"

it.for([
  ["developer", 3, undefined],
  ["instructions", 3, undefined],
  // Loaded after the act, so numbered as it is.
  ["instructions", 4, "no_prior_expectation"],
  ["agent", 3, "no_prior_expectation"],
  ["result", 3, "no_prior_expectation"],
  ["harness", 3, "no_prior_expectation"],
])("a rule from the %s at turn %i, for an act at turn 4, fails the gate %s", ([speaker, turn, gate]) => {
  const quotes = [
    { role: "expectation", speaker, turn },
    { role: "action", speaker: "call", turn: 4 },
  ]
  expect(gateForKind("constraint_violation", quotes)).toBe(gate)
})
