import { homedir } from "node:os"
import { join, resolve } from "node:path"
import { expect, it } from "vitest"
import { nodeEnvironment } from "../../src/events/platform/environment.ts"
import { storeHome } from "../../src/events/store-paths.ts"

it("takes a `~` that no shell expanded as the home folder, and not as a folder in the project", () => {
  expect(storeHome({ ...nodeEnvironment, variables: { VIBESENPAI_HOME: "~/store" } })).toBe(join(homedir(), "store"))
  expect(storeHome({ ...nodeEnvironment, variables: { XDG_DATA_HOME: "~/data" } })).toBe(
    join(homedir(), "data", "vibesenpai"),
  )
  expect(storeHome({ ...nodeEnvironment, variables: { VIBESENPAI_HOME: "~store" } })).toBe(resolve("~store"))
})
