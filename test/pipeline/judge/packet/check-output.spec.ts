import { expect, it } from "vitest"
import { checkOutput } from "../../../../src/pipeline/judge/packet/check-output.ts"
import { outlineCommand } from "../../../../src/pipeline/judge/packet/outline-command.ts"

const noise = "ok example.test/shop/cart (cached)\n".repeat(20)

it("shows a failure that later lines of a check would hide", () => {
  expect(checkOutput(`FAIL example.test/shop/tax\n${noise}`, true)).toMatch(/^FAIL example.test\/shop\/tax .*cached\)$/)
})

it("takes no log line for a count of failures", () => {
  expect(checkOutput(`[queue] Task 2 failed: retrying\n${noise}40 pass\n0 fail\n`, false)).toBe("40 pass")
})

it("shows the verdict of checks that another command ran, and nothing else of its output", () => {
  expect(checkOutput("Tests: 12 passed\n[main 1a2b3c4] Fix the total\n", false)).toBe("Tests: 12 passed")
  expect(checkOutput("[main 1a2b3c4] Fix the total\n", false)).toBe("")
})

it("spends no room on ruled lines or on notes to the agent", () => {
  expect(checkOutput(`3 passed\n${"━".repeat(200)}\n[result-id: r4]`, true)).toBe("3 passed ==")
})

it("knows a test run behind a wrapper's options", () => {
  expect(outlineCommand("uv run --with pyyaml --with httpx pytest test/a.py -v")).toEqual({
    text: "uv run pytest --with -v",
    isCheck: true,
    isReadOnly: false,
  })
})
