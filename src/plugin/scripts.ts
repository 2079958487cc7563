import { join } from "node:path"

/** The bundles lie side by side in the plugin's `scripts` folder, wherever that was copied. */
export const builtScript = (name: "cli.cjs" | "hook.cjs" | "reader.cjs" | "worker.cjs" | "sdk.cjs"): string =>
  join(import.meta.dirname, name)
