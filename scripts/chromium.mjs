import { existsSync } from "node:fs"
import { chromium } from "playwright-core"

/** The system's own Chromium, headless, with every host name unresolvable. `CHROMIUM` names another executable. */
export const launchChromium = () => {
  const executablePath = process.env.CHROMIUM || "/usr/bin/chromium"
  if (!existsSync(executablePath)) {
    throw new Error(`There is no browser at ${executablePath}. Install chromium, or set CHROMIUM to its path.`)
  }
  return chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND"] })
}
