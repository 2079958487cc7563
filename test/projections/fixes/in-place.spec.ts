import { describe, expect, it } from "vitest"
import { claimedDone, ran, slipped, workshop } from "../../support/fixes.ts"
import { inFolder, repository } from "../../support/repositories.ts"

const rule = "Install packages with pnpm, never with npm."

describe("the user's own scoped rule", () => {
  it.each([
    ['paths:\n  - "docs/**"', ["web/**"], "waiting"],
    ['paths:\n  - "web/**"', [], "waiting"],
    ["paths: web/**/*.ts", ["web/**"], "waiting"],
    ["paths: web/**", ["web/**", "api/**"], "waiting"],
    ["paths:\n- docs/** # prose\n- web/**\ntitle: x", ["web/cart/**"], "in_effect"],
    ['paths: ["api/**", "web/**/*.{ts,tsx}"]', ["web/**/*.tsx"], "in_effect"],
    ["paths: api/**, web/**", ["web/**", "api/**"], "in_effect"],
    ['paths: "**"', [], "in_effect"],
    ["title: x", ["web/**"], "in_effect"],
  ])("with %j leaves ours for %j %s", async (frontMatter, rulePaths, status) => {
    const shop = workshop()
    shop.session(...slipped({ rule, rulePaths }))
    shop.write(".claude/rules/mine.md", `---\n${frontMatter}\n---\n- ${rule}\n`)
    expect(await shop.fix()).toMatchObject({ text: rule, outcome: { status } })
  })
})

it("offers the Stop hook again in place of one that checks only the main checkout", async () => {
  const shop = workshop()
  shop.session(...claimedDone())
  const command = 'rm /tmp/vibesenpai-edited-1 || exit 0; out=$(cd "$CLAUDE_PROJECT_DIR" && { npm test; } 2>&1)'
  shop.write(".claude/settings.local.json", JSON.stringify({ hooks: { Stop: [{ hooks: [{ command }] }] } }))
  const offered = await shop.fix()
  expect(offered).toMatchObject({ note: expect.stringContaining("older hook"), outcome: { status: "waiting" } })
  shop.write(".claude/settings.local.json", offered.text)
  expect(await shop.fix()).toMatchObject({
    note: expect.not.stringContaining("older"),
    outcome: { status: "in_effect" },
  })
})

it("knows a Stop hook that was copied as a shell script, in a file that Windows saved", async () => {
  const shop = workshop()
  shop.session(...claimedDone())
  const command = 'tops=$(sort -u "$TMPDIR/vibesenpai-edited-$CLAUDE_CODE_SESSION_ID") || exit 0; npm test'
  const json = JSON.stringify({ hooks: { Stop: [{ hooks: [{ command }] }] } }, null, 2)
  shop.write(".claude/settings.local.json", `\ufeff${json.replaceAll("\n", "\r\n")}`)
  expect((await shop.fix()).outcome.status).toBe("in_effect")
})

it("says that a rule reaches the projects below its folder", async () => {
  const shop = workshop()
  shop.session(...slipped({ rule }))
  expect((await shop.fix()).note).toBeNull()
  shop.session((steps) => steps.prompt("Go."), [], { cwd: repository(shop.project(), "inner").path })
  expect((await shop.fix()).note).toContain("every project below")
})

it("backtests no call that a session made in another repository", async () => {
  const shop = workshop()
  const [, other] = ["shop", "other"].map((name) => repository(shop.root, name).path)
  shop.session((steps) =>
    inFolder(other, steps.prompt("Go.").bash("git push origin here"), () => steps.bash("git push origin away")),
  )
  shop.session(...ran("git push"))
  expect((await shop.fix()).backtest).toMatchObject({ others: 1, examples: [{ text: "git push origin here" }] })
})
