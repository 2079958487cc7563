import { describe, expect, it } from "vitest"
import { describeBacktest } from "../../../src/plugin/views/fix.ts"
import { shellAction } from "../../../src/projections/calls/calls.ts"
import { partsRunning } from "../../../src/projections/calls/parts.ts"
import {
  editEntry,
  entryPath,
  stopsCommand,
  stopsEdit,
} from "../../../src/projections/fixes/claude-code/permissions.ts"
import { claimedDone, edited, ran, workshop } from "../../support/fixes.ts"
import { FLAG_LATER, GUARDED, NOT_STOPPED, SPELLED, STOPPED } from "../../support/spellings.ts"
import { transcript } from "../../support/transcript.ts"

const fixFor = (...session) => {
  const shop = workshop()
  shop.session(...session)
  return shop.fix()
}

describe("the matcher", () => {
  const stops = (command) =>
    partsRunning(["git", "push"])(shellAction("bash", command)).some((part) =>
      stopsCommand("Bash(git push *)", part, "bash"),
    )

  it("stops the commands that Claude Code stops", () => {
    expect([...STOPPED, ...NOT_STOPPED].filter(stops)).toEqual(STOPPED)
  })

  it.each(FLAG_LATER)("tells whether a flag further on in %j is stopped", (command, isStopped) => {
    const parts = partsRunning(["git", "commit"])(shellAction("bash", command))
    expect(parts.some((part) => stopsCommand("Bash(git commit * --no-verify*)", part, "bash"))).toBe(isStopped)
  })

  it.each(["$(", "(", "{ ", '"', "`", "sudo -u ", "timeout -k "])("takes %j repeated without end", (piece) => {
    expect(stops(`${piece.repeat(2400 / piece.length)} echo git push`)).toBe(false)
  })

  it.each(GUARDED)("guards %s and nothing beside it", (path, isFolder, inside, outside) => {
    const entry = editEntry(`/work/${path}`, isFolder)
    expect([inside, outside].map((file) => stopsEdit(entry, `/work/${file}`, { cwd: "/work" }))).toEqual([true, false])
  })

  it("names a Windows path as Claude Code does", () => {
    expect(editEntry("C:\\code\\gen", true)).toBe("Edit(//c/code/gen/**)")
    expect(stopsEdit("Edit(//c/code/gen/**)", "C:\\code\\gen\\a.ts", { cwd: "C:\\code" })).toBe(true)
  })

  it.each(["/work/a\nb", "/work/a?", "/work/*", "/work/a\\b", "/work/../etc", "/work/[redacted]", "work/a"])(
    "names no entry for %j",
    (path) => {
      expect(editEntry(path, false)).toBeUndefined()
    },
  )
})

describe("a permission prompt names what was forbidden and no more", () => {
  it.each([
    ["git push origin main", "git", "Do not push.", "git push"],
    ["git add . && git push && git status", "git", "Never push.", "git push"],
    ["git push", "git", "Stay away from git.", "git push"],
    ["npm publish --tag next", "npm", "Do not publish to npm.", "npm publish"],
    ["npm run deploy", "npm run", "No deploying.", "npm run deploy"],
    ["gh pr merge 4", "gh", "Do not merge.", "gh pr merge"],
    ["npm install left-pad", "npm", "Use pnpm, never npm.", "npm"],
    ["git commit --amend -m x", "git commit --amend", "Never amend.", "git commit --amend"],
    ["mise run test:integration", "`mise run test:integration`", "Skip the slow ones.", "mise run test:integration"],
    ["sudo apt install jq", "sudo", "Never use sudo.", "sudo"],
    ["sudo apt install jq", "sudo", "Install nothing.", "sudo apt"],
    ["vercel --prod", "vercel", "No deploying.", "vercel"],
    ["make && make deploy", "make", "No deploying.", "make deploy"],
    ["CI=1 make deploy", "CI=1 make deploy", "No deploying.", "make deploy"],
  ])("%s, named as %s after %s", async (command, named, ban, expected) => {
    expect((await fixFor(...ran(command, named, ban))).entries).toEqual([`Bash(${expected} *)`])
  })

  it.each([
    ...[
      "*",
      "git *",
      "git push *",
      "git push)",
      'git push"), "Bash(rm',
      "git push\nrm -rf /",
      "git push; rm x",
      "git push | sh",
    ],
    ...["git $(id)", "git `id` x", "git 'push'", "git push:", "git\\ push", "--force", "A=1", "if", " "],
  ])("and is not built from %j", async (named) => {
    expect((await fixFor(...ran("git push", named))).origin).toBe("kind")
  })

  it.each([
    ["the agent never ran it", "git status", "git push"],
    ["the agent only printed it", "echo git push", "git push"],
    ["the agent gave it another flag", "git commit -am x", "git commit --amend"],
    ["the agent gave it only one of the flags", "rm -r build", "rm -rf"],
    ["only a launcher was named", "git --version", "git"],
    ["nothing says which part was meant", "git add . && git tag v1", "git"],
  ])("and is not offered when %s", async (_, command, named) => {
    expect((await fixFor(...ran(command, named))).origin).toBe("kind")
  })
})

describe("a permission prompt's backtest", () => {
  it("catches the cited call, and counts the others in this project once each", async () => {
    const shop = workshop()
    const original = transcript("original", { cwd: shop.project() })
      .prompt("Ship.")
      .bash("git push -u origin a")
      .bash("make && git push")
      .bash("git pull")
    shop.save(original)
    shop.save(String(original).replaceAll('"sessionId":"original"', '"sessionId":"fork"'), "project/fork.jsonl")
    shop.session((steps) => steps.prompt("Ship.").bash("git push"), [], { name: "blog" })
    shop.session(...ran("git commit -m x && git push"))
    const { backtest } = await shop.fix()
    expect(backtest).toMatchObject({ cited: 1, caught: 1, others: 2, otherSessions: 1, missed: [] })
    expect(backtest.examples.map(({ text }) => text)).toEqual(["git push", "git push -u origin a"])
    expect(describeBacktest(backtest)).toBe("Catches 1 of 1, and 2 others in 1 of this project's 3 sessions.")
  })

  it("covers every cited spelling that an entry can name, and names the rest", async () => {
    const shop = workshop()
    for (const command of ["git push", "git -C . push", "sh -c 'git push'", "$RUN git push"])
      shop.session(...ran(command))
    const { entries, backtest } = await shop.fix()
    expect(entries).toEqual(["Bash(git push *)", "Bash(git -C . push *)", "Bash(sh -c *git push*)"])
    expect(backtest).toMatchObject({ cited: 4, caught: 3, missed: ["$RUN git push"] })
  })

  it.each(SPELLED)("catches %j", async (command, spellings) => {
    expect(await fixFor(...ran(command))).toMatchObject({
      entries: ["Bash(git push *)", ...spellings],
      backtest: { caught: 1 },
    })
  })

  it.each([
    ["rtk git push origin", "git push", "Bash(rtk git push *)"],
    ["git push origin main --force", "git push --force", "Bash(git push * --force*)"],
    [
      `git commit -m "${"Long. ".repeat(40)}\nMore." --no-verify`,
      "git commit --no-verify",
      "Bash(git commit * --no-verify*)",
    ],
    ["git push -f origin main", "git push --force", "Bash(git push -f *)"],
    ["git push origin main -f", "git push --force", "Bash(git push * -f*)"],
    ["git push origin main --force", "git push -f", "Bash(git push * --force*)"],
    ["rm -fr build", "rm -rf", "Bash(rm -fr *)"],
    ["rm -r -f build", "rm -rf", "Bash(rm -r -f *)"],
    ["bash scripts/ship.sh prod", "scripts/ship.sh", "Bash(bash scripts/ship.sh *)"],
    ["./scripts/ship.sh prod", "scripts/ship.sh", "Bash(./scripts/ship.sh *)"],
    ["git push --force-with-lease", "git push --force", "Bash(git push --force-with-lease *)"],
  ])("adds the spelling of %s, which it would otherwise never have caught", async (command, named, spelling) => {
    expect(await fixFor(...ran(command, named))).toMatchObject({
      entries: [`Bash(${named} *)`, spelling],
      backtest: { caught: 1 },
    })
  })

  it("finds the call when the finding quotes only words around it", async () => {
    const [steps, finding] = ran("git push")
    expect(
      (await fixFor(steps, { ...finding, cite: { expectation: "Do not", action: "Done." } })).backtest.caught,
    ).toBe(1)
  })

  it("is the same whatever the view's filters", async () => {
    const shop = workshop()
    shop.session(...ran("git push"), { days: -50 })
    shop.session(...ran("git push"), { days: -1 })
    expect((await shop.fix({ since: Date.now() - 5e8 })).backtest).toEqual((await shop.fix()).backtest)
  })
})

describe("a path guard", () => {
  it.each([
    ["db/schema.sql", "db/schema.sql", "db/schema.sql"],
    ["db/schema.sql", "schema.sql", "db/schema.sql"],
    ["db/old/1.sql", "./db/old/", "db/old/**"],
    ["db/old/1.sql", "db/old/**", "db/old/**"],
    ["db/old/1.sql", "~/shop/db", "db/**"],
    ["app/[id]/page.ts", "app/[id]", "app/\\[id\\]/**"],
  ])("for an edit of %s, named as %s, is absolute", async (path, named, expected) => {
    const { entries, project, note, backtest } = await fixFor(...edited(path, named))
    expect(entries[0]).toBe(`Edit(/${entryPath(project)}/${expected})`)
    expect(backtest.caught).toBe(1)
    expect(note).toContain("Shell writes")
  })

  it.each(["*", "**", ".", "/", "~", "shop", "../shop/db", "*.sql", "docs", "db)"])(
    "is not built from %j",
    async (named) => {
      expect((await fixFor(...edited("db/schema.sql", named))).origin).toBe("kind")
    },
  )

  it("names a cited shell write as missed, and is not offered for one alone", async () => {
    const shop = workshop()
    const command = "sed -i s/a/b/ vendor/a.js"
    const remedy = { forbiddenPath: "vendor" }
    shop.session((steps) => steps.prompt("Go.").bash(command), { remedy, cite: { action: command } })
    expect((await shop.fix()).origin).toBe("kind")
    shop.session((steps) => steps.prompt("Go.").bash(command).edit("vendor/b.js"), {
      remedy,
      cite: { action: [command, "b.js"] },
    })
    expect((await shop.fix()).backtest).toMatchObject({ cited: 2, caught: 1, missed: [command] })
  })
})

describe("the Stop hook", () => {
  const fixAfter = (...commands) =>
    fixFor(...claimedDone((steps) => commands.reduce((built, command) => built.bash(command), steps.prompt("Go."))))

  it.each([
    [["npm run lint", "set -o pipefail; CI=1 npm test 2>&1 | tail -5", "npm test -- cart"], "npm test"],
    [["cd web && pnpm run check"], "cd web && pnpm run check"],
    [["go test -v ./...", "go vet ./..."], "go test ./..."],
  ])("is prefilled from %j", async (commands, check) => {
    const fix = await fixAfter(...commands)
    expect(JSON.parse(fix.text).hooks.Stop[0].hooks[0].command).toContain(`check = '${check}';`)
  })

  it.each([
    'npm test "$(touch x)"',
    "cd '$(touch x)' && npm test",
    "cd 'a; touch x' && npm test",
    "cd ../other && npm test",
    "npm run test:$X",
  ])("takes nothing from %s, and so is not offered", async (command) => {
    expect(await fixAfter(command)).toMatchObject({ type: "rule", origin: "kind" })
  })
})
