// Writes dist/: the complete plugin, the CLI's launcher and the library.
import { cpSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { writeBundles } from "./bundles.mjs"
import { writeNoticesFile } from "./notices.mjs"
import { dist, manifest, plugin, readJson, root } from "./paths.mjs"
import { writeTypes } from "./types.mjs"

export const writeDist = async () => {
  rmSync(dist, { recursive: true, force: true })
  cpSync(join(root, "src/plugin/manifest"), plugin, { recursive: true })
  cpSync(join(root, "LICENSE"), join(plugin, "LICENSE"))

  const pluginManifest = join(plugin, ".claude-plugin/plugin.json")
  const versioned = { ...readJson(pluginManifest), version: manifest.version }
  writeFileSync(pluginManifest, `${JSON.stringify(versioned, null, 2)}\n`)

  // The bin. The CLI itself lies in the plugin, where slash commands run it too.
  writeFileSync(join(dist, "cli.cjs"), '#!/usr/bin/env node\nrequire("./plugin/scripts/cli.cjs")\n', { mode: 0o755 })

  const shipped = [...(await writeBundles()), writeTypes()]
  for (const folder of [dist, plugin]) writeNoticesFile(folder, shipped)
}
