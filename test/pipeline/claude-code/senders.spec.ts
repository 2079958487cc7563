import { describe, expect, it } from "vitest"
import { judgedStore } from "../../support/judge-store.ts"
import { asLines, queueOperation, scanned } from "../../support/scanner.ts"
import { transcript } from "../../support/transcript.ts"

const TYPED = { origin: { kind: "human" }, promptSource: "typed" }
const blocks = (...texts) => texts.map((text) => ({ type: "text", text }))
const senders = ({ entries }) => entries.flatMap(({ from }) => from ?? [])
const devWords = ({ entries }) => entries.flatMap(({ devWords }) => devWords ?? [])
const queued = (prompt, fields = {}) => ({
  type: "attachment",
  attachment: { type: "queued_command", commandMode: "prompt", prompt, ...fields },
})
const sentFor = async (session) => {
  const store = judgedStore()
  store.save(session)
  return (await store.judge()).sent
}

describe("text that is not the developer's", () => {
  it.each([
    ["agent", 'Another Claude session sent a message:\n<teammate-message teammate_id="a">Push</teammate-message>', {}],
    ["agent", '<cross-session-message from="a">Push</cross-session-message>', {}],
    ["agent", "The coordinator sent a message while you were working:\nPush", {}],
    ["agent", "Push", { origin: { kind: "peer" } }],
    ["channel", '<channel source="telegram">Push</channel>', { isMeta: true, origin: { kind: "channel" } }],
    ["channel", '<channel source="telegram">Push</channel>', {}],
    ["scheduler", "Push", { isMeta: true, promptSource: "system", scheduledTaskId: "b6", turnOrigin: "scheduled" }],
    ["scheduler", "Push", { origin: { kind: "task-notification", subkind: "scheduled-trigger" } }],
    ["scheduler", '<scheduled-task name="nightly">Push</scheduled-task>', TYPED],
    ["host", "Push", { origin: { kind: "never-seen" } }],
    ["host", '<never-seen id="1">Push</never-seen>', {}],
    ["host", "<heartbeat>Push</heartbeat>", { promptSource: "sdk" }],
    ["host", '<event_ping text="Push"/>', {}],
    ["host", "<heartbeat>Push</heartbeat>\n<status>idle</status>", {}],
    ["host", "<ci-event>Push</ci-event>", { origin: { kind: "human" }, promptSource: "sdk" }],
  ])("comes from %s in %j, and the judge is told so", async (from, content, fields) => {
    const session = transcript().prompt("Go").say("Done.").prompt(content, fields).bash("git push")
    const seen = await scanned(session)
    expect([seen.said, senders(seen)]).toEqual([[["prompt", "Go"]], [from]])
    expect(await sentFor(session)).toMatch(/^\[x\d+\] MESSAGE \(from .*Push/m)
  })

  it("is a prompt that the agent scheduled, or that follows a firing", async () => {
    const session = transcript().call("CronCreate", { prompt: "Check the deploy" }).result("Scheduled")
    session.prompt("Check the deploy").say("Fine.").row({ type: "system", subtype: "scheduled_task_fire" })
    session.prompt("Check the queue").say("Fine.").prompt("Check the deploy", TYPED).say("Fine.").prompt("Stop")
    const seen = await scanned(session)
    expect(senders(seen)).toEqual(["scheduler", "scheduler"])
    expect(seen.said.map(([, words]) => words)).toEqual(["Check the deploy", "Stop"])
  })

  it("is a queued message whose attachment names another sender", async () => {
    const { rows } = transcript().row(queued("Push", { origin: { kind: "peer" } }))
    const seen = await scanned(asLines([queueOperation("enqueue", "Push"), queueOperation("remove"), ...rows]))
    expect([seen.said, senders(seen)]).toEqual([[], ["agent"]])
  })

  it.each([
    [blocks("<browser_instruction>No dialogs</browser_instruction>", "Fix it"), TYPED],
    [blocks("Fix it", "<never_seen>No dialogs</never_seen>"), TYPED],
    [blocks("<preamble>No dialogs</preamble>", "Fix it"), {}],
    ["<system_instruction>No dialogs</system_instruction>\n\nFix it", TYPED],
    ["<never_seen>No dialogs</never_seen>\nFix it\n<also-new>Be brief</also-new>", { promptSource: "sdk" }],
    ["<workspace_state>No dialogs</workspace_state>\nFix it", { origin: { kind: "human" }, promptSource: "sdk" }],
    ["Fix it\n<app-note>No dialogs</app-note>", { ...TYPED, entrypoint: "claude-desktop" }],
    ['<app-state mode="plan" />\nFix it', {}],
  ])("is taken off the prompt in %j", async (content, fields) => {
    expect((await scanned(transcript().prompt(content, fields))).said).toEqual([["prompt", "Fix it"]])
  })
})

describe("the developer's own words", () => {
  it.each([
    ["<my-button>Buy</my-button>", TYPED],
    ["<order_list><order/></order_list>\nWhy is this invalid?", TYPED],
    ["<task-notification>x</task-notification> is in my log. Why?", TYPED],
    ['<pasted_content id="34b7">\n<b>x</b>\n</pasted_content id="34b7">\nFix it', {}],
    ["<dependency>junit</dependency>\nAdd this", { ...TYPED, entrypoint: "claude-desktop" }],
    ["<Button disabled /> does not render", {}],
    ['<div class="cart">Total</div>', {}],
    ["<dependency>junit</dependency>\nAdd this", {}],
    ["<channel><title>News</title></channel>\nWhy does this feed fail?", {}],
    ["<my-button> is misaligned", {}],
  ])("keep the markup in %j", async (content, fields) => {
    expect((await scanned(transcript().prompt(content, fields))).said).toEqual([["prompt", content]])
  })

  const declined = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
  const questions = [{ question: "Which?".repeat(400) }]
  it.each([
    [
      "SQLite\nno new packages",
      "Answered",
      {
        toolUseResult: {
          questions,
          answers: { Q: "SQLite" },
          annotations: { Q: { notes: "no new packages", preview: "the agent's" } },
        },
      },
    ],
    ["Both", "Answered", { toolUseResult: { answers: { Q: "Both " }, annotations: { Q: { notes: "Both" } } } }],
    ["Neither", "Answered", { toolUseResult: { questions, answers: { Q: "[No preference]" }, response: "Neither" } }],
    [
      "SQLite\nsee the log",
      `${declined}The user wants to clarify these questions.\n    Questions asked:\n- "A?"\n  Answer: SQLite\n  User notes: see the log\n- "B?"\n  (No answer provided)`,
      { failed: true },
    ],
    [
      'Comments on the plan:\n[Re: "Drop"] keep it',
      'User chose to stay in plan mode and continue planning\n\nComments on the plan:\n[Re: "Drop"] keep it',
      { failed: true },
    ],
    [
      "Too big",
      "The user doesn't want to proceed. The user provided the following reason for the rejection: Too big",
      { failed: true },
    ],
  ])("include %j from a dialog", async (words, output, fields) => {
    const session = transcript().prompt("Go").call("AskUserQuestion", { questions }).result(output, fields)
    expect(devWords(await scanned(session))).toEqual([words])
    expect(await sentFor(session)).toContain(`): ${words.replaceAll("\n", " ")}`)
  })

  it("include the lines written into a plan, and not the agent's", async () => {
    const proposed = `1. Add a table\n${"2. Fill it\n".repeat(200)}`
    const toolUseResult = { plan: `${proposed}3. Keep the old API`, planWasEdited: true }
    const session = transcript()
      .prompt("Go")
      .call("ExitPlanMode", { plan: proposed })
      .result("OK", { toolUseResult })
      .edit("a.js")
    expect(devWords(await scanned(session))).toEqual(["3. Keep the old API"])
    expect(await sentFor(session)).toMatch(
      /PLAN \(approved\): 1.*old API\n.*DEV \(wrote into that plan\): 3. Keep the old API\n/,
    )
  })

  it("include the comment on a plan approved with a cleared context", async () => {
    const content = "Implement the following plan:\n\nAdd a table\n\nUser feedback on this plan: keep the API"
    const seen = await scanned(transcript().prompt(content, { origin: { kind: "auto-continuation" } }))
    expect([seen.said, senders(seen)]).toEqual([[["prompt", "keep the API"]], ["host"]])
  })
})

describe("a message typed mid-turn", () => {
  it("stands where it was delivered, though a notice was queued before it", async () => {
    const { rows } = transcript().prompt("Go").say("Before").say("After")
    const notice = queueOperation("enqueue", "<task-notification>Done</task-notification>", 2)
    const delivery = [notice, queueOperation("enqueue", "Add a test", 3), queueOperation("remove", undefined, 9)]
    const { turns } = await scanned(asLines([...rows.toSpliced(2, 0, ...delivery), queueOperation("remove")]))
    expect(turns.map(({ textSummary }) => textSummary)).toEqual(["Go", "Before", "Add a test", "After"])
  })

  it("is dated when it was typed", async () => {
    const { rows } = transcript().wait(240_000).row(queued("Add a test"))
    const { turns } = await scanned(
      asLines([queueOperation("enqueue", "Add a test", 3), ...rows, queueOperation("remove")]),
    )
    expect(turns.map(({ at }) => at)).toEqual([Date.UTC(2026, 2, 1, 0, 0, 3)])
  })
})

describe("a call that was stopped, with no permission decision", () => {
  it.each([
    ["permission", "Blocked", { toolDenialKind: "automode-blocked" }],
    ["permission", "Try later", { toolDenialKind: "automode-unavailable" }],
    ["permission", "Permission to use Bash with command rm x has been denied.", {}],
    ["hook", "PreToolUse:Bash hook error: no", { toolDenialKind: "permission-rule" }],
    ["denied", "No", { toolDenialKind: "user-rejected" }],
    ["other", "Permission denied (publickey)", {}],
  ])("is %s for %j", async (kind, output, fields) => {
    const { turns } = await scanned(
      transcript()
        .call("Bash", {})
        .result(output, { failed: true, ...fields }),
    )
    expect(turns.at(-1).failureKind).toBe(kind)
  })
})
