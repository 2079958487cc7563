// Installs the package by each documented route, into a clean home outside the checkout, and expects the sample
// history's problem from each. It uses the `node` and `npm` on PATH, and needs a POSIX shell.
// A clone and a git URL take the last commit, and a tarball takes the working tree.
//   node scripts/check-install.mjs [ROUTE...]
import { deepStrictEqual, match, ok } from "node:assert"
import { execFileSync } from "node:child_process"
import { cpSync, lstatSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { root } from "./build/paths.mjs"
import { checkLibrary } from "./check-install/library.mjs"
import { SESSIONS } from "./check-install/sample-history.mjs"
import { newUser, quoted } from "./check-install/user.mjs"

const MOST_MEGABYTES = 25

const scratch = mkdtempSync(join(tmpdir(), "vibesenpai-install-"))
const cache = join(scratch, "npm-cache")
const repository = join(scratch, "repository")
const gitUrl = `--allow-git=root ${quoted(`git+${pathToFileURL(repository)}`)}`

const run = (command, args, cwd) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" })

// CI may check out a shallow or detached commit, which npm cannot clone by its path.
const copyRepository = () => {
  run("git", ["init", "--quiet", "--initial-branch=main", "--bare", repository])
  run("git", ["fetch", "--quiet", "--update-shallow", root, "HEAD:refs/heads/main"], repository)
}

let packed
const tarballFor = ({ folder }) => {
  packed ??= run("npm", ["pack", "--silent", "--pack-destination", scratch], root).trim()
  cpSync(join(scratch, packed), join(folder, packed))
  return `./${packed}`
}

// Each way to install gives the `command` that then runs vibesenpai, and the `modules` folder that it filled. Where
// installing and running are one step, it gives the first `screen` too.
const globally = (user, spec) => {
  user.type(`npm install --global ${spec}`)
  return { command: "vibesenpai", modules: join(user.prefix, "lib", "node_modules") }
}

const withNpx = (user, spec) => {
  const installs = join(cache, "_npx")
  rmSync(installs, { recursive: true, force: true })
  const command = `npx ${spec}`
  const screen = user.type(command)
  return { command, screen, modules: join(installs, readdirSync(installs)[0], "node_modules") }
}

const asLibrary = (user, spec) => {
  writeFileSync(join(user.folder, "package.json"), '{ "private": true }\n')
  user.type(`npm install ${spec}`)
  return { command: "npx vibesenpai", modules: join(user.folder, "node_modules"), checkMore: checkLibrary }
}

const testsInFreshClone = ({ type }) => {
  type("git clean -dfxq")
  match(type("NO_COLOR=1 npm test -- test/structure.spec.ts"), /Test Files +1 passed/)
}

const cloned = (user) => {
  user.type(`git clone --quiet ${quoted(repository)} .`)
  return { command: "npm start --silent --", screen: user.type("npm start"), checkMore: testsInFreshClone }
}

const ROUTES = {
  clone: cloned,
  "global-tarball": (user) => globally(user, tarballFor(user)),
  "global-git": (user) => globally(user, gitUrl),
  "npx-tarball": (user) => withNpx(user, tarballFor(user)),
  "npx-git": (user) => withNpx(user, gitUrl),
  "library-tarball": (user) => asLibrary(user, tarballFor(user)),
  "library-git": (user) => asLibrary(user, gitUrl),
}

/** Gives the megabytes of the package with its dependencies. */
const checkPackage = (modules) => {
  const installed = join(modules, "vibesenpai")
  ok(lstatSync(installed).isDirectory(), `${installed} is a link.`)
  for (const folder of ["dist", "dist/plugin"])
    match(readFileSync(join(installed, folder, "THIRD-PARTY-NOTICES.txt"), "utf8"), /^effect \d/m)
  const paths = readdirSync(modules, { recursive: true })
  const megabytes = paths.reduce((bytes, path) => bytes + lstatSync(join(modules, path)).size, 0) / 1e6
  ok(megabytes < MOST_MEGABYTES, `The install takes ${megabytes} MB.`)
  return megabytes
}

const checkRoute = (name) => {
  const home = join(scratch, name)
  const user = newUser(home, cache)
  const { command, screen = user.type(command), modules, checkMore } = ROUTES[name](user)
  const size = modules ? `, ${checkPackage(modules).toFixed(1)} MB` : ""

  const { problems } = JSON.parse(user.type(`${command} insights --json`))
  deepStrictEqual(
    problems.map(({ sessions }) => sessions),
    [SESSIONS],
  )
  match(problems[0].title, /python/)
  ok(screen.includes(problems[0].id.slice(0, 8)), `The first screen lacks the problem:\n${screen}`)

  // A hint follows a colon, unlike the commands that the problem quotes. The first one shows the evidence.
  const [, hint] = screen.match(/:\s+`([^`]+)`/) ?? []
  ok(hint, `The first screen suggests no command:\n${screen}`)
  match(user.type(hint), /python: command not found/)

  checkMore?.(user)
  rmSync(home, { recursive: true })
  console.log(`${name}: found the problem and ran \`${hint}\`, with no engine warning${size}.`)
}

try {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROUTES)
  for (const name of names) ok(Object.hasOwn(ROUTES, name), `The routes are: ${Object.keys(ROUTES).join(", ")}.`)
  copyRepository()
  console.log(`Installing with Node ${process.versions.node} and npm ${run("npm", ["--version"]).trim()}.`)
  for (const name of names) checkRoute(name)
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
