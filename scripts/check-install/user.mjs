// A new user: an empty home with a sample history in it, and a shell that knows nothing of the checkout.
import { doesNotMatch, strictEqual } from "node:assert"
import { execSync, spawnSync } from "node:child_process"
import { mkdirSync } from "node:fs"
import { delimiter, join } from "node:path"
import { scratchEnvironment } from "../scratch.mjs"
import { writeSampleHistory } from "./sample-history.mjs"

// These say how this machine reaches its registry.
const [userconfig, globalconfig] = ["userconfig", "globalconfig"].map((key) =>
  execSync(`npm config get ${key}`, { encoding: "utf8" }).trim(),
)

/** Users share an npm `cache`, so that the build's tools are downloaded once. */
export const newUser = (home, cache) => {
  const inherited = Object.entries(scratchEnvironment(home)).filter(([name]) => !/^(?:npm_|INIT_CWD$)/i.test(name))
  const prefix = join(home, "npm-global")
  const env = {
    ...Object.fromEntries(inherited),
    PATH: [join(prefix, "bin"), process.env.PATH].join(delimiter),
    NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
    npm_config_userconfig: userconfig,
    npm_config_globalconfig: globalconfig,
    npm_config_prefix: prefix,
    npm_config_cache: cache,
    // A quieter setting would hide the warnings that are checked for.
    npm_config_loglevel: "notice",
    // The answer to the question that npx asks before it installs.
    npm_config_yes: "true",
  }
  const folder = join(home, "work")
  mkdirSync(folder)
  mkdirSync(join(prefix, "lib"), { recursive: true })
  writeSampleHistory(env.CLAUDE_CONFIG_DIR)

  /** Runs a line in the user's shell, and gives its standard output. It must succeed, with no engine warning. */
  const type = (line) => {
    const { status, stdout, stderr } = spawnSync(line, { shell: true, cwd: folder, env, encoding: "utf8" })
    strictEqual(status, 0, `\`${line}\` failed:\n${stdout}${stderr}`)
    doesNotMatch(stdout + stderr, /EBADENGINE|Unsupported engine/i)
    return stdout
  }
  return { folder, prefix, store: env.VIBESENPAI_HOME, type }
}

export const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`
