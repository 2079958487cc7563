import { execFileSync } from "node:child_process"

// Many tests run the built product, so it must not be stale.
export const setup = () => {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" })
}
