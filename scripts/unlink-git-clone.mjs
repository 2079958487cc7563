// Mends `npm install --global GIT_URL`, as the first step of `prepare`.
//
// To prepare a git dependency, npm runs `npm install` in a temporary clone. In npm 10 and most of 11, that inner
// install inherits --global, so it replaces the package's global folder with a link to the clone. The outer install
// would then unpack through the link, and delete the clone with all that it unpacked.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs"
import { join } from "node:path"
import { manifest, root } from "./build/paths.mjs"

// The first is set only for the inner install, so the link that `npm link` makes is left alone.
const { _PACOTE_NO_PREPARE_: isInnerInstall, npm_config_global_prefix: prefix } = process.env

if (isInnerInstall && prefix) {
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", manifest.name)
  if (existsSync(installed) && realpathSync(installed) === realpathSync(root)) {
    unlinkSync(installed)
    mkdirSync(installed)
  }
}
