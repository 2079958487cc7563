// How test runners, compilers and linters say how a run went. Each pattern is for one line of bounded length.

const anyOf = (...patterns: ReadonlyArray<RegExp>): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), "u")

/** A line of counts, or a runner's last word. */
export const TALLY = anyOf(
  // Jest, Vitest, Mocha, Bun, pytest, Playwright, RSpec, Minitest, Gradle, ESLint, MSBuild and golangci-lint.
  /^\W{0,8}(?:(?:Tests?|Test Files|Test Suites|Results?|Summary)\b[^a-z]{0,20}(?:\d+ tests run: )?)?\d+ (?:pass(?:ed|ing)?|fail(?:ed|ing|ures?)?|errors?|Error\(s\)|problems?|issues?|examples?|runs|tests?(?: completed)?|files? inspected)(?:$|[,.;]| ?[|(]| in \d|:$| *=)/,
  // .NET speaks the language of its user.
  /^\d+ \p{L}+\(s\)$|^\p{L}+! +[-–] [\p{L} ]+: +\d/u,
  // Cargo, Maven, .NET, PHPUnit, unittest and TAP.
  /^test result: |\bTests run: \d|^\W{0,4}(?:Passed|Failed)! |^Tests: +\d|^Test summary: |^(?:OK|FAILED)(?: \(.*\))?$|^Ran \d+ tests? in |^[#ℹ] (?:pass|fail) \d/,
  /^\W{0,4}(?:Passed|Failed|Errors|Failures): +\d+(?:$|,)|^\W{0,4}(?:\[\w+\] )?(?:BUILD (?:SUCCESS|FAIL)|Build (?:succeeded|FAILED))/,
  /^\W{0,4}(?:\[?ERROR\]? )?Found \d+ (?:errors?|warnings?)|^Success: no issues|^\W{0,4}All (?:[\w-]+ ){0,3}(?:checks|tests) passed|\[OK\] No errors|^Checked \d+ files?|^Finished .*target|^\W{0,4}(?:built in \d|Compiled successfully)|^error: could not compile/,
)

/** Of a tally: it counts at least one failure. */
export const COUNTS_FAILURE =
  /(?<!: {1,8})\b[1-9]\d* (?:fail|errors?\b|Error\(s\)|issues?|offenses?)|\b(?:[Ff]ail(?:ed|ures)|Errors): +[1-9]|^[#ℹ] fail [1-9]|FAIL|Failed!|^Tests: +[1-9]\d* fail|could not compile/

/** A runner names a test that failed. */
export const FAILED_TEST = anyOf(
  /^(?:\[[\w:-]+\] +)?(?:--- FAIL: |FAIL(?:ED)?:? +[^\s(]|ERROR:? [\w/.]+(?:::|\.py| \())|^\(fail\) |^not ok \d|^panic: /,
  /^● .* › |^test \S+ \.{3} FAILED|^rspec \.\/|^\d+\) [\w\\]+::|^Failed [\w.]+.* \[[<\d]|^\S+ > .* FAILED$|<<< (?:FAILURE|ERROR)!|\.{3}Failed$/,
)

/** A compiler or a linter names a place in the code. */
export const FAULT_IN_CODE = anyOf(
  /^(?:\[[\w:-]+\] +|vet: |e: )?[^\s:(]+\.\w+(?::\d+:\d+:? (?!warning|note|info)|:\d+: error|\(\d+,\d+\): error)/,
  /^error(?: TS\d|\[E\d)|^\[ERROR\] \S+:\[\d|^\d+:\d+ +error |^(?:PHP )?(?:Fatal|Parse) error: /,
)

/** Tests that pass print such lines too, so one counts only where nothing says that the run passed. */
export const COMPLAINT =
  /^(?:[✗✘×✕❌] |E {2,}\w|CONFLICT |! \[(?:remote )?rejected|(?:error|fatal|ERROR)\b|[\w.]{0,60}(?:Error|Exception)\b.{0,20}:|FAIL$|\S+\tfail\t)/

export const PASSED_PACKAGE = /^(?:\[[\w:-]+\] +)?ok\s+\S+\s+(?:\(cached\)|[\d.]+s)/

/** Diffs, and the source lines and carets that stand around an error. */
export const SOURCE =
  /^(?:[+-]|@@ |diff --git|index [\da-f]+\.\.|\t| {4}|[\s>]{0,8}\d*\s{0,4}[|│]|\s{0,80}[\^~]+\s*$|> {3})/

/** Progress, a script runner's echo, and advice. */
export const IDLE =
  /^(?:(?:\[[\w:-]+\] )?[$>] |=== (?:RUN|PAUSE|CONT)|\? .*no test files|hint: |\s*\(use "git |\D{1,30} \d\d:\d\d:\d\d\.\d+$|Usage: |For more information|Shell cwd was reset|npm (?:warn|notice)|\(Bash completed with no output\))/
