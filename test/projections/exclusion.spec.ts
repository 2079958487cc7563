import { mkdirSync, rmSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { excludedSessions } from "../../src/projections/jobs/exclusion.ts"
import { onBranch, repository } from "../support/repositories.ts"
import { asLines, scanner } from "../support/scanner.ts"
import { transcript } from "../support/transcript.ts"

const chat = (id, cwd) => transcript(id, { cwd }).prompt("Go").say("Done")

/** Two repositories on disk. The exclusion is set after the scan. */
const world = () => {
  const { root, save, scan } = scanner()
  const [client, shop] = [repository(root, "client"), repository(root, "shop")]
  save(chat("in-client", client.path))
  save(chat("in-shop", shop.path))
  const fate = async (folder = client.path) => {
    const { history } = await scan()
    const excluded = excludedSessions(history.catalog, history.sessions, [folder])
    const fates = history.sessions.all.map((one) => [one.id, { project: one.project, excluded: excluded.has(one) }])
    return Object.fromEntries(fates)
  }
  return { root, save, scan, client, shop, fate }
}

describe("a worktree that was deleted before its first scan", () => {
  it.each(["client", "shop"])("is placed in %s by git's record of it, or by its name and branch", async (name) => {
    const { root, save, fate, ...repositories } = world()
    const { path, git } = repositories[name]
    const [deleted, removed] = [join(root, "far", "x1"), join(root, `${name}-fix`)]
    git("worktree", "add", "-b", "one", deleted)
    git("worktree", "add", "-b", "two", removed)
    git("worktree", "remove", removed)
    rmSync(deleted, { recursive: true })
    save(onBranch("one", chat("deleted", join(deleted, "src"))))
    save(onBranch("two", chat("removed", removed)))
    const placed = { project: path, excluded: name === "client" }
    expect(await fate()).toMatchObject({ deleted: placed, removed: placed, "in-shop": { excluded: false } })
  })

  it("is placed by a worktree-state row, or by a session that was read while it stood", async () => {
    const { root, save, scan, fate, client } = world()
    const [told, seen] = [join(root, "told"), join(root, "seen")]
    client.git("worktree", "add", "--detach", seen)
    save(chat("early", seen))
    await scan()
    client.git("worktree", "remove", seen)
    save(chat("late", seen))
    const state = { type: "worktree-state", worktreeSession: { originalCwd: client.path, worktreePath: told } }
    save(asLines([state, ...chat("told", told).rows]), "project/told.jsonl")
    const placed = { project: client.path, excluded: true }
    expect(await fate()).toMatchObject({ late: placed, told: placed })
  })

  it.each([
    ["far/x1", "topic", true],
    ["far/x1", "HEAD", true],
    ["client-copy", "main", true],
    ["tool/worktrees/ab12/client", "main", true],
    ["old-project", "main", false],
  ])("with no trace left, at %s on %s, is held back: %s", async (folder, branch, excluded) => {
    const { root, save, fate } = world()
    save(onBranch(branch, chat("gone", join(root, folder))))
    expect((await fate()).gone.excluded).toBe(excluded)
  })

  it("is held back by the repository's memory file", async () => {
    const { root, save, fate, client } = world()
    const memory = join(root, ".claude", "projects", client.path.replace(/[^a-z\d]/gi, "-"), "memory", "MEMORY.md")
    save(chat("gone", join(root, "x1")).instructions(memory, "Notes"))
    expect((await fate()).gone.excluded).toBe(true)
  })
})

describe("a session from elsewhere", () => {
  it("is held back once it has been in an excluded project or touched its files, by any path", async () => {
    const { root, save, scan, fate, client, shop } = world()
    const [file, link, worktree] = [join(client.path, "src", "a.js"), join(shop.path, "link"), join(root, "w")]
    symlinkSync(client.path, link, "junction")
    client.git("worktree", "add", "--detach", worktree)
    const deeds = {
      moves: (session) => session.prompt("On", { cwd: join(client.path, "src") }).prompt("Back"),
      reads: (session) => session.call("Read", { file_path: file }),
      searches: (session) => session.call("Grep", { pattern: "x", path: "../client" }),
      edits: (session) => session.call("Edit", { file_path: join(link, "new.js") }),
      worktree: (session) => session.call("Read", { file_path: join(worktree, "src", "a.js") }),
      runs: (session) => session.bash(`git -C "${client.path}" log`),
      climbs: (session) => session.bash("cd ../client && cat src/a.js"),
      loads: (session) => session.instructions(join(client.path, "CLAUDE.md"), "Rules"),
      attaches: (session) => session.row({ type: "attachment", attachment: { type: "file", filename: file } }),
    }
    for (const id of Object.keys(deeds)) save(chat(id, shop.path))
    await scan()
    for (const [id, deed] of Object.entries(deeds)) save(deed(chat(id, shop.path)))
    save(chat("above", root).bash("cat client/src/a.js"))
    save(chat("delegates", shop.path))
    save(deeds.reads(chat("delegates", shop.path)), "project/delegates/subagents/agent-a.jsonl")
    mkdirSync(`${client.path}-tools`)
    save(chat("passes", shop.path).bash(`ls .. ${client.path}-tools /tmp; echo client`))
    const sent = Object.entries(await fate()).flatMap(([id, { excluded }]) => (excluded ? [] : id))
    expect(sent).toEqual(["in-shop", "passes"])
  })
})

it.each([
  ["/work/client/", "/work/client", true],
  ["c:/users/dev/Client/", "C:\\Users\\Dev\\client\\src", true],
  ["/mnt/c/code/client", "C:\\Code\\Client", true],
  ["\\\\Host\\Share\\client", "//host/share/Client/src", true],
  ["/work/Client", "/work/client", false],
  ["C:\\code\\client", "D:\\code\\client", false],
])("excluding %s covers %s: %s", async (folder, path, excluded) => {
  const { save, fate, shop } = world()
  save(onBranch("", chat("there", path)))
  save(chat("reads", shop.path).call("Read", { file_path: `${path}/a.js` }))
  expect(await fate(folder)).toMatchObject({ there: { excluded }, reads: { excluded } })
})
