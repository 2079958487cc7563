// What the process was started with: variables, home folder, working folder and operating system.
//   In an Effect:    const { variables, workingFolder } = yield* Environment
//   In plain code:   take the one value that you need as a parameter, or else read `nodeEnvironment.home`
//   In a test:       Effect.provideService(Environment, { ...nodeEnvironment, platform: "win32" })
// Each value is looked up when it is read.

import { homedir, tmpdir } from "node:os"
import * as Context from "effect/Context"

export type Variables = Readonly<Record<string, string | undefined>>

export interface Environment {
  readonly variables: Variables
  /** The user's home folder. The store's is `storeHome`. */
  readonly home: string
  /** Throws if the folder has been deleted, so read it only where it is needed. */
  readonly workingFolder: string
  readonly temporaryFolder: string
  readonly platform: NodeJS.Platform
}

export const nodeEnvironment: Environment = {
  get variables() {
    return process.env
  },
  get home() {
    return homedir()
  },
  get workingFolder() {
    return process.cwd()
  },
  get temporaryFolder() {
    return tmpdir()
  },
  get platform() {
    return process.platform
  },
}

// The annotation lets the report's script, which shares some wording with the CLI, leave this out.
export const Environment = /* @__PURE__ */ Context.Reference<Environment>("vibesenpai/platform/Environment", {
  defaultValue: () => nodeEnvironment,
})
