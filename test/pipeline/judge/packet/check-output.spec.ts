import { expect, it } from "vitest"
import { checkOutput, failedOutput } from "../../../../src/pipeline/judge/packet/check-output.ts"

const piped = { isCheck: true, mayHideFailure: true }
const commit = { isCheck: false, mayRunHooks: true }
const noise = Array.from({ length: 20 }, (_, at) => `ok  \texample.test/p${at}\t(cached)\n`).join("")

it.each([
  ["Go", `--- FAIL: TestTax (0.01s)\n${noise}`, "--- FAIL: TestTax; 20 packages ok"],
  ["Go with no match", "ok  \tshop\t0.1s [no tests to run]", "ok shop 0.1s [no tests to run]"],
  ["Bun", "error: Item 3 failed\n[queue] Task 2 failed: retrying\n 40 pass\n 0 fail\n", "40 pass; 0 fail"],
  [
    "Jest",
    "FAIL src/a.test.ts\nTests:       1 failed, 8 passed, 9 total\nTime: 2 s",
    "FAIL src/a.test.ts; Tests: 1 failed, 8 passed, 9 total",
  ],
  ["Vitest", " ✓ reports 2 errors\n      Tests  9 passed (9)\n   Duration  1s", "Tests 9 passed (9)"],
  ["tsc", "a.ts(1,2): error TS1: Bad.\n9 passed", "a.ts(1,2): error TS1: Bad.; 9 passed"],
  [
    "pytest",
    "FAILED t.py::test_a - assert 1\n======= 1 failed, 2 passed in 0.12s =======",
    "FAILED t.py::test_a - assert 1; 1 failed, 2 passed",
  ],
  [
    "Cargo",
    "test a ... FAILED\ntest result: FAILED. 2 passed; 1 failed; 0 ignored; finished in 0.01s",
    "test a ... FAILED; test result: FAILED. 2 passed; 1 failed",
  ],
  [
    "Maven",
    "[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS\n[INFO] Total time: 2 s",
    "[INFO] Tests run: 4, Failures: 0, Errors: 0; [INFO] BUILD SUCCESS",
  ],
  [
    "Gradle",
    "CartTest > adds() FAILED\n3 tests completed, 1 failed",
    "CartTest > adds() FAILED; 3 tests completed, 1 failed",
  ],
  [
    ".NET",
    "Passed!  - Failed:     0, Passed:     7, Skipped:     0, Total:     7, Duration: 9 ms - A.dll (net8.0)",
    "Passed! - Failed: 0, Passed: 7, Total: 7",
  ],
  ["RSpec", "5 examples, 1 failure\nrspec ./a_spec.rb:3 # adds", "rspec ./a_spec.rb:3 # adds; 5 examples, 1 failure"],
  ["PHPUnit", "Time: 1\nOK (3 tests, 5 assertions)", "OK (3 tests, 5 assertions)"],
  ["a run with ruled lines and notes", `3 passed\n${"━".repeat(200)}\n[result-id: r4]`, "3 passed"],
])("gives the verdict of %s", (_, output, verdict) => {
  expect(checkOutput(output, piped)).toBe(verdict)
})

it("says that a silent check succeeded only where its exit code is known", () => {
  expect([checkOutput("", { isCheck: true }), checkOutput("", piped)]).toEqual(["exit 0", "no output"])
})

it("says what a commit's hooks did, and nothing else of its output", () => {
  const done = "[main 1a2b3c4] Fix the total\n"
  expect(checkOutput(`ruff.......Passed\nmypy.......Passed\n${done}`, commit)).toBe("hooks passed (ruff, mypy)")
  expect(checkOutput(`Tests: 12 passed\n${done}`, commit)).toBe("hooks passed; Tests: 12 passed")
  expect(checkOutput(done, commit)).toBe("")
  expect(failedOutput("Exit code 1\n$ eslint --fix\n2 errors\nhusky - pre-commit script failed (code 1)", commit)).toBe(
    "Exit code 1; hooks failed (eslint); 2 errors",
  )
})

it("gives the failing line from the middle of a failed call, and no source or diff", () => {
  const output = `Exit code 1\n${noise}a.go:3:1: undefined: x\n\tPRIVATE()\n\t^\n${noise}`
  expect(failedOutput(output, piped)).toBe("Exit code 1; a.go:3:1: undefined: x; 20 packages ok")
  expect(failedOutput("Exit code 1\nIt differs\n@@ -1 +1 @@\n PRIVATE\n-PRIVATE\n+PRIVATE", piped)).toBe(
    "Exit code 1; It differs",
  )
  expect(failedOutput("Exit code 1\nPRIVATE", { isCheck: true, showsFiles: true })).toBe("Exit code 1")
  expect(failedOutput("Exit code 1\nPRIVATE", { isCheck: false, isReadOnly: true })).toBe("Exit code 1")
})
