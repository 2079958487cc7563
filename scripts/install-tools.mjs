// Installs the pinned development dependencies where they are missing: in a fresh clone, or after a pull.
import { execSync } from "node:child_process"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { manifest, readJson, root } from "./build/paths.mjs"

const isInstalled = ([name, version]) => {
  const path = join(root, "node_modules", name, "package.json")
  return existsSync(path) && readJson(path).version === version
}

const FLAGS = [
  // npm hands its own flags down to a script, and these would send the packages elsewhere or leave some out.
  "--global=false --location=project --include=dev --include=optional --dry-run=false",
  // The only script that matters is our own `prepare`, which would come back here.
  "--ignore-scripts",
  // vitest and @effect/platform-node declare Node 22. CI builds and tests with them on Node 20.
  "--engine-strict=false --loglevel=error",
  "--no-audit --no-fund",
]

if (!Object.entries(manifest.devDependencies).every(isInstalled)) {
  console.error("Installing the build's tools into node_modules.")
  // Standard output belongs to the command that follows, which may print JSON.
  execSync(`npm ci ${FLAGS.join(" ")}`, { cwd: root, stdio: ["ignore", process.stderr, process.stderr] })
}
