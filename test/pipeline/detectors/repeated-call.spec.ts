import { describe, expect, it } from "vitest"
import { scanned } from "../../support/scanner.ts"
import { transcript } from "../../support/transcript.ts"

const repeats = async (session) => (await scanned(session)).findings.map(({ turns }) => turns.length)
const around = (tool, command) =>
  transcript().prompt("Go").bash("npm test", "ok").call(tool, { command }).result("").bash("npm test", "ok")
const twice = (command, milliseconds) => {
  const session = transcript().prompt("Go")
  for (const _ of [1, 2]) session.call("Bash", { command }).wait(milliseconds).result("same")
  return session
}

describe("a shell command between two equal calls", () => {
  it.each([
    ...[
      "sed -i.bak 's/a/b/' a.js",
      "perl -pi -e 's/a/b/' a.js",
      "cd src && cat > a.js <<'EOF'\nx\nEOF",
      "for f in a b; do echo $f; done > list",
      "grep -l a . | xargs sed -i s/a/b/",
      "find . -name '*.js' -exec rm {} +",
      "bash -c 'echo x >> a'",
      "python3 - <<'EOF'\nopen('a', 'w').write('x')\nEOF",
      "git -C app stash",
      "npx prettier --write .",
      "npm install left-pad",
      "sleep 5",
    ].map((command) => ["Bash", command]),
    ["PowerShell", "(Get-Content a.js) -replace 'a','b' | Set-Content a.js"],
    ["PowerShell", "Start-Sleep -Seconds 5"],
  ])("may change the answer: %s %j", async (tool, command) => {
    expect(await repeats(around(tool, command))).toEqual([])
  })

  it.each([
    ...[
      "sed -n 1,5p a.js",
      "ls 2>/dev/null",
      "ls 2>&1",
      "grep -i 'a > b' a.js",
      "echo 'rm a; sleep 5'",
      "grep wait a.js",
      "git stash list",
      "cargo fmt --check",
    ].map((command) => ["Bash", command]),
    ["PowerShell", "Get-Content a.js 2>$null"],
  ])("changes nothing: %s %j", async (tool, command) => {
    expect(await repeats(around(tool, command))).toEqual([2])
  })
})

describe("a call made twice", () => {
  it.each([
    ["sleep 2 && curl localhost", 0, []],
    ["gh run watch 4", 0, []],
    ["./until-ready", 20_000, []],
    ["./until-ready", 0, [2]],
    ["npm test", 20_000, [2]],
  ])("%j, taking %i ms, gives %j", async (command, milliseconds, expected) => {
    expect(await repeats(twice(command, milliseconds))).toEqual(expected)
  })

  it("is no repeat when a schedule asked again", async () => {
    const session = transcript().prompt("Go").bash("ls").prompt("Look", { scheduledTaskId: "a" }).bash("ls")
    expect(await repeats(session)).toEqual([])
  })

  it.each([
    ["Reworded", { toolUseResult: { type: "file_unchanged" } }],
    ["File unchanged since last read. Refer to that.", {}],
  ])("has the same output when the second is the stub %j", async (stub, fields) => {
    const session = transcript().prompt("Go").call("Read", { file_path: "a" }).result("text")
    expect(await repeats(session.call("Read", { file_path: "a" }).result(stub, fields))).toEqual([2])
  })
})

describe("a poll", () => {
  it.each([
    ["mcp__playwright__browser_wait_for", { time: 2 }, 0, []],
    ["mcp__ci__waitForBuild", {}, 0, []],
    ["mcp__ci__next_event", {}, 20_000, []],
    ["TaskOutput", { task_id: "a" }, 0, []],
    ["Bash", { command: "./until-ready" }, 20_000, []],
    ["mcp__shop__waitlist", {}, 0, [2, 2]],
  ])("that pauses with %s %j for %i ms gives %j", async (tool, input, milliseconds, expected) => {
    const session = transcript().prompt("Go")
    for (const _ of [1, 2]) session.bash("gh pr checks", "pending").call(tool, input).wait(milliseconds).result("same")
    expect(await repeats(session)).toEqual(expected)
  })
})
