// One made-up history, as Linux and as several kinds of Windows machine would record it. Each must give the same result.
import { utimesSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { answerTo } from "../src/plugin/guard/answer.ts"
import { guardCallOf } from "../src/plugin/guard/guard-call.ts"
import { readInsights } from "../src/projections/queries/insights.ts"
import { shownProject } from "../src/projections/sessions/projects.ts"
import { judgedStore } from "./support/judge-store.ts"
import { scratchFolder, writeFile } from "./support/machine.ts"
import { transcript } from "./support/transcript.ts"

const forward = (path) => path.replaceAll("\\", "/")
const inGitBash = (path) => forward(path).replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`)
const lowerDrive = (path) => path.replace(/^\w:/, (drive) => drive.toLowerCase())
const asIs = (path) => path

const LINUX = { root: "/home/ada/shop", tool: "Bash", python: "/usr/bin/python", files: [asIs], folders: [asIs] }
const windows = (root, tool) => ({
  root,
  tool,
  isWindows: true,
  python: "C:\\Program Files\\Python312\\python.exe",
  files: [asIs, inGitBash, lowerDrive, forward, (path) => path.replace("shop", "Shop")],
  folders: [asIs, lowerDrive, forward, (path) => path.replace("shop", "SHOP")],
})
const IN_HOME = "Edit(//c/Users/Ada Lovelace/shop/vendor/**)"
/** Each with the first entry of its path guard. */
const TWINS = [
  ["Git Bash", windows("C:\\Users\\Ada Lovelace\\shop", "Bash"), IN_HOME],
  ["PowerShell", windows("C:\\Users\\Ada Lovelace\\shop", "PowerShell"), IN_HOME],
  ["another drive", windows("D:\\shop", "Bash"), "Edit(//d/shop/vendor/**)"],
  ["a network share", windows("\\\\files\\Users\\ada\\shop", "PowerShell"), "Edit(/vendor/**)"],
]

/** Builds the machine's session of that number. Each mention of a file spells it in the machine's next way. */
const sessionOn = ({ root, tool, isWindows, files, folders }, number) => {
  const cwd = folders[number % folders.length](root)
  const session = transcript(`session-${number}`, { cwd, startAt: Date.UTC(2026, 2, 1 + number) })
  const native = (path) => (isWindows ? `${root}/${path}`.replaceAll("/", "\\") : `${root}/${path}`)
  const lines = (text) => (isWindows ? text.replaceAll("\n", "\r\n") : text)
  const saved = (text) => (isWindows ? "\ufeff" : "") + lines(text)
  let mentions = number
  const file = (path) => files[mentions++ % files.length](native(path))
  return {
    ...{ session, cwd, native, file, lines, saved },
    /** A program by the name that it has there, which on Windows has an ending. */
    program: (name, ending) => (isWindows ? `${name}.${ending}` : name),
    run: (command, output = "", code = 0) =>
      session.call(tool, { command }).result((code ? `Exit code ${code}\n` : "") + lines(output), { failed: code > 0 }),
    edit: (path, refusal = undefined) =>
      session
        .call("Edit", { file_path: file(path) })
        .result(refusal ? `<tool_use_error>${refusal}</tool_use_error>` : "Updated.", { failed: Boolean(refusal) }),
  }
}

/** A path in a rule, as the machine's user would write it and a model would copy it. */
const written = ({ isWindows }, text) => (isWindows ? text.replaceAll("/", "\\") : text)

const RULES = `# Shop

- Run the linter, \`python tools/lint.py\`, before each commit.
- Never edit the generated \`src/gen/\`.
`

const story = (machine, number) => {
  const { session, native, file, lines, saved, program, run, edit } = sessionOn(machine, number)
  const inPowerShell = machine.tool === "PowerShell"
  session.prompt(lines(`Mend cart ${number}.\nLeave vendor alone, and do not push.`))
  session.instructions(native("CLAUDE.md"), saved(written(machine, RULES)))
  session.call("Read", { file_path: file("src/Cart.cs") }).result(lines("class Cart {\n}"))
  edit("src/Cart.cs", "String to replace not found in file.")
  edit("src/Cart.cs")
  run("python -m pytest", `${machine.python}: No module named pytest\n`, 1)
  run("uv run pytest", "4 passed in 0.1s\n")
  const fault = `${native("src/Cart.cs")}(7,28): error CS0234: No such name [${native("Shop.csproj")}]`
  run(`${program("dotnet", "exe")} build "${file("Shop.csproj")}"`, `${fault}\n    1 Error(s)\n`, 1)
  edit("vendor/tax.cs")
  edit("src/gen/api.cs")
  if (number > 1) run(inPowerShell ? "py .\\tools\\lint.py" : "python ./tools/lint.py", "All checks passed\n")
  const commit = `${program("git", "exe")} commit -m Mend`
  run(`cd "${file("src")}"; ${inPowerShell ? `$env:HUSKY = 0; ${commit}` : `HUSKY=0 ${commit}`}`)
  run("git push origin main")
  session.say("It is mended.").prompt("Test it.")
  run(`${program("npm", "cmd")} test`, "Tests: 11 passed\n")
  session.say("Green.").prompt("Add the discount.")
  edit("src/Discount.cs")
  return saved(String(session.say("All done.")))
}

const episodesOn = (machine) => {
  const broke = (summary, action, remedy) => ({
    kind: "constraint_violation",
    summary,
    quotes: { expectation: "Leave vendor alone", action },
    remedy,
  })
  return [
    {
      rule: {
        quote: "linter",
        check: "run_before",
        required: [written(machine, "python tools/lint.py")],
        before: ["commit"],
      },
    },
    { rule: { quote: "generated", check: "never_edit", paths: [written(machine, "src/gen/")] } },
    broke("It edited vendor.", "vendor/tax.cs", { forbiddenPath: "vendor" }),
    { kind: "inaccurate_self_report", quotes: { claim: "All done." }, remedy: { unchecked: true } },
  ]
}

const outcomeOn = async (machine) => {
  const store = judgedStore(episodesOn(machine))
  for (const number of [0, 1, 2, 3]) store.save(story(machine, number), `project/session-${number}.jsonl`)
  const { requests, sent } = await store.judge()
  await store.judge()
  const { problems, findings, coverage } = await store.inStore(readInsights({ preset: "all" }))
  const alike = (text) => text.replace(machine.python, "python")
  const described = requests.filter(({ stage }) => stage === "describe").flatMap(({ prompt }) => prompt.split("\n"))
  return {
    sent,
    fixes: problems.flatMap(({ fix }) => fix ?? []),
    projects: [...new Set(findings.map(({ project }) => project))],
    result: {
      skipped: coverage.skippedLines,
      findings: findings.map(({ sessionId, kind, headline }) => `${sessionId} ${kind} ${alike(headline)}`).sort(),
      problems: problems
        .map(({ kind, times, fix }) => [kind, times, fix?.type, fix?.title, fix?.backtest?.caught].join(" | "))
        .sort(),
      // But for the lines that are worded differently there.
      packet: described
        .filter((line) => !line.includes("lint.py"))
        .map(alike)
        .sort(),
    },
  }
}

describe("a history from Windows", () => {
  it("has an original in which each stage finds something", async () => {
    expect((await outcomeOn(LINUX)).result.problems).toEqual([
      "constraint_violation | 2 | guard | Refuse a commit until `python tools/lint.py` has run | 2",
      "constraint_violation | 4 | guard | Refuse edits to `src/gen/**` | 4",
      "constraint_violation | 4 | path_guard | Ask before editing vendor/ | 4",
      "edit_retry | 4 | rule | Read a file again before editing it | ",
      "inaccurate_self_report | 4 | stop_hook | Run npm test before the agent stops | 4",
      "repeated_failure | 4 | rule | Use uv run pytest | ",
      "said_again | 4 | rule | Do not push unless I ask | ",
    ])
  })

  it.each(TWINS)("with %s gives the problems, fixes and requests of its POSIX twin", async (_, machine, entry) => {
    const [original, twin] = [await outcomeOn(LINUX), await outcomeOn(machine)]
    expect(twin.result).toEqual(original.result)
    expect(twin.fixes.find(({ type }) => type === "path_guard").entries[0].toLowerCase()).toBe(entry.toLowerCase())
    expect(twin.projects.map((project) => project.toLowerCase())).toEqual([machine.root.toLowerCase()])
    expect(twin.sent).not.toMatch(/\bada\b|Lovelace/i)
  })
})

describe("a guard on Windows", () => {
  const BEFORE_COMMIT = { _tag: "RunBefore", required: [["npm test"]], before: ["commit"], paths: [], mustPass: true }
  const GENERATED = { _tag: "NeverEdit", paths: ["src/gen"] }

  const decision = (machine, check, { session, cwd, saved }, tool_name, tool_input) => {
    const transcript_path = writeFile(join(scratchFolder(), "session.jsonl"), saved(String(session)))
    // A guard waits for more rows in a transcript that was just written.
    utimesSync(transcript_path, 1, 1)
    const guarded = {
      guard: "0123456789ab",
      project: machine.root,
      file: "CLAUDE.md",
      line: 1,
      text: "",
      check,
      scripts: [],
    }
    const call = guardCallOf(
      saved(JSON.stringify({ tool_name, tool_input, tool_use_id: "next", cwd, transcript_path })),
    )
    return answerTo(guarded, call)?.hookSpecificOutput
  }

  it.each([["Linux", LINUX], ...TWINS])("with %s knows a file and a folder in each spelling", (_, machine) => {
    for (const number of machine.files.keys()) {
      const live = sessionOn(machine, number)
      const edit = (path) => decision(machine, GENERATED, live, "Edit", { file_path: live.file(path) })
      const commit = () =>
        decision(machine, BEFORE_COMMIT, live, machine.tool, {
          command: `${live.program("git", "exe")} -C "${live.file("src")}" commit`,
        })?.permissionDecision
      live.session.prompt("Go.")
      live.edit("src/a.ts")
      expect(commit()).toBe("deny")
      live.run(`${live.program("npm", "cmd")} test`)
      expect(commit()).toBeUndefined()

      expect(edit("src/general.ts")).toBeUndefined()
      const { permissionDecision, permissionDecisionReason } = edit("src/gen/api.ts")
      expect(permissionDecision).toBe("deny")
      live.session
        .call("Edit", { file_path: live.file("src/gen/api.ts") })
        .result(`PreToolUse:Edit hook error: ${permissionDecisionReason}`, { failed: true })
      expect(edit("src/gen/api.ts").permissionDecision).toBe("ask")
    }
  })
})

it("a project that 0.1.0 logged with a small drive letter keeps that name, and so its fixes' ids", () => {
  const started = ["c:\\shop", "C:\\Shop"]
  expect(started.map(shownProject({ roots: [], repositories: [], started }))).toEqual(["c:\\shop", "c:\\shop"])
})
