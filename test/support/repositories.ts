import { execFileSync } from "node:child_process"
import { join } from "node:path"
import { scratchEnvironment } from "../../scripts/scratch.mjs"
import { writeFile } from "./machine.ts"

/** A real repository with one commit, on `main`. */
export const repository = (root, name) => {
  const path = join(root, name)
  const inherited = Object.entries(scratchEnvironment(root)).filter(([variable]) => !variable.startsWith("GIT_"))
  const git = (...args) => execFileSync("git", args, { cwd: path, env: Object.fromEntries(inherited), stdio: "pipe" })
  writeFile(join(path, "src", "a.js"), "")
  git("init", "--initial-branch=main")
  git("add", ".")
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Start")
  return { path, git }
}

export const onBranch = (gitBranch, session) => {
  for (const row of session.rows) row.gitBranch = gitBranch
  return session
}

/** Adds rows to a session as if it were in another folder. */
export const inFolder = (cwd, session, add) => {
  const before = session.rows.length
  add(session)
  for (const row of session.rows.slice(before)) row.cwd = cwd
  return session
}
