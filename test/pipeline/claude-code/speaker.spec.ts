import { describe, expect, it } from "vitest"
import { asLines, queueOperation, recorded, scanned, scanner } from "../../support/scanner.ts"
import { transcript } from "../../support/transcript.ts"

const inRecorded = (number) => scanner().scan([recorded(number)])
const injected = ({ entries }) => entries.flatMap(({ what }) => what ?? [])
const devWords = ({ entries }) => entries.flatMap(({ devWords }) => devWords ?? [])
const failureKinds = ({ entries }) => entries.flatMap(({ failureKind }) => failureKind ?? [])

describe("who is speaking, on Claude Code 2.1.358", () => {
  it.each([
    ["interrupts", 10, "interrupt"],
    ["task notices", 12, "notice"],
    ["a command's expansion", 17, "expansion"],
    ["a compaction summary", 18, "summary"],
  ])("keeps %s apart from the developer's words", async (_, number, what) => {
    const seen = await inRecorded(number)
    expect(injected(seen)).toContain(what)
    expect(seen.said.length).toBeGreaterThan(0)
    expect(seen.said.filter(([, text]) => /^[<[]|being continued/.test(text))).toEqual([])
  })

  it("tells a message absorbed mid-turn from one sent after the turn", async () => {
    const { said, turns } = await inRecorded(22)
    expect(said).toEqual([
      ["prompt", "Run the short check."],
      ["mid_turn", "Also mention the readme."],
      ["prompt", "Think for a moment."],
      ["prompt", "List the files afterwards."],
    ])
    // The attachment's own, which a fork shares.
    expect(turns.find(({ how }) => how === "mid_turn").uuid).toBe("e5c16016-c18a-4001-b9ba-b86b783357d1")
  })

  it("takes a -p prompt for the developer's", async () => {
    expect((await inRecorded(23)).said.map(([how]) => how)).toEqual(["prompt"])
  })

  it("keeps the comment on a declined call, and nothing for a plain No", async () => {
    expect(devWords(await inRecorded(8))).toHaveLength(1)
  })
})

describe("who is speaking", () => {
  it.each([
    [
      "<command-message>x</command-message>\n<command-name>/fix</command-name><command-args>a b</command-args>",
      "/fix a b",
    ],
    ["<bash-input>git status</bash-input>", "!git status"],
    ["<ide_opened_file>a.js is open</ide_opened_file>Fix it<system-reminder>Hurry</system-reminder>", "Fix it"],
    ["Why is <task-notification> in the log?", "Why is <task-notification> in the log?"],
    [[{ type: "image" }], "[image]"],
  ])("reads %j as the prompt %j", async (content, words) => {
    expect((await scanned(transcript().prompt(content))).said).toEqual([["prompt", words]])
  })

  it("does not count a queued message that was taken back, or count twice one sent as a prompt", async () => {
    const withdrawn = [queueOperation("enqueue", "Never mind"), queueOperation("popAll"), queueOperation("remove")]
    const sent = [queueOperation("enqueue", "Next", 1), queueOperation("dequeue")]
    const { said } = await scanned(asLines([...withdrawn, ...sent, ...transcript().prompt("Next").rows]))
    expect(said).toEqual([["prompt", "Next"]])
  })

  it("keeps answers and an older version's decline comment, without the agent's question", async () => {
    const toolUseResult = { questions: [{ question: "Which?".repeat(500) }], answers: { "Which?": "Postgres" } }
    const session = transcript().call("AskUserQuestion", {}).result("Answered", { toolUseResult }).call("Bash", {})
    session.result("The user doesn't want to proceed. To tell you how, the user said:\nUse yarn", { failed: true })
    expect(devWords(await scanned(session))).toEqual(["Postgres", "Use yarn"])
  })

  it("takes text beside a result for the developer's, unless the result loads a tool", async () => {
    const beside = (content, text) => [
      { type: "tool_result", tool_use_id: "a", content },
      { type: "text", text },
    ]
    const session = transcript().prompt(beside("ok", "And be quick"))
    session.prompt(beside([{ type: "tool_reference", tool_name: "Read" }], "Tool loaded."))
    expect((await scanned(session)).said).toEqual([["mid_turn", "And be quick"]])
  })

  it("takes a sidechain's first message in an old main transcript for a brief", async () => {
    const seen = await scanned(transcript().prompt("Go").prompt("Search the code", { isSidechain: true }))
    expect([seen.said, injected(seen)]).toEqual([[["prompt", "Go"]], ["brief"]])
  })
})

describe("failureKind", () => {
  it.each([
    ["malformed calls and missing files", 6, ["tool", "tool", "tool", "tool"]],
    ["deny rules", 7, ["permission", "permission", "permission"]],
    ["No, No with a comment, and Esc", 8, ["denied", "denied", "denied"]],
    ["hook blocks", 9, ["hook", "hook"]],
    ["an interrupt", 10, ["denied"]],
    ["a prompt nobody could answer", 23, ["permission"]],
    ["a failed command beside a denied one", 30, ["other", "permission"]],
  ])("comes from the fields of Claude Code 2.1.358 for %s", async (_, number, kinds) => {
    expect(failureKinds(await inRecorded(number))).toEqual(kinds)
  })

  const accepted = { permissionDecision: { decision: "accept" } }
  it.each([
    ["cascade", "<tool_use_error>Sibling tool call errored</tool_use_error>"],
    ["cascade", "<tool_use_error>Cancelled: a parallel call failed</tool_use_error>"],
    ["cascade", "<tool_use_error>Cancelled: a parallel call failed</tool_use_error>", accepted],
    ["permission", "Claude requested permissions to write to a.js"],
    ["permission", "<tool_use_error>A deny rule covers this file</tool_use_error>"],
    ["permission", "<tool_use_error>File is in a directory that is denied by your settings</tool_use_error>"],
    ["tool", "<tool_use_error>Anything else</tool_use_error>"],
    ["tool", "<tool_use_error>String to replace not found.\nString: add a deny rule</tool_use_error>"],
    ["tool", "Reworded, with no wrapper", { toolResultFileRefusal: { reason: "novel" } }],
    ["hook", "PreToolUse:Edit hook error: frozen"],
    ["denied", "The user doesn't want to proceed with this tool use."],
    ["other", "Exit code 1\n<tool_use_error>printed by the command</tool_use_error>"],
    ["other", "The user doesn't want to proceed, printed the command", accepted],
  ])("is %s for %j", async (kind, output, fields = {}) => {
    const session = transcript()
      .call("Edit", {})
      .result(output, { failed: true, ...fields })
    expect(failureKinds(await scanned(session))).toEqual([kind])
  })

  it("is absent on a success whose output reads like a failure", async () => {
    expect(failureKinds(await scanned(transcript().bash("cat log", "<tool_use_error>x</tool_use_error>")))).toEqual([])
  })
})
