import { expect, it } from "vitest"
import { toolCall } from "./support/mock-api.ts"
import { workstation } from "./support/workstation.ts"

it("announces a retried edit in the next session, to the user and never to the model", async () => {
  const user = await workstation()
  const file_path = user.write("cart.js", "export const total = 0\n")
  user.api.script(
    "Rename total",
    toolCall("Read", { file_path }),
    toolCall("Edit", { file_path, old_string: "getTotal", new_string: "sum" }),
    toolCall("Edit", { file_path, old_string: "total", new_string: "sum" }),
    "Renamed.",
  )
  user.api.script("Say hello", "Hello there.")

  expect(await user.ask("Rename total to sum.")).toBe("Renamed.\n")
  await user.settled()

  const session = await user.open()
  expect(await session.waitFor("1 finding in 1 session")).toMatch(/Edit retry in shop: .*cart\.js/)
  await session.send("Say hello.")
  await session.waitFor("Hello there.")
  await session.exit()

  expect(user.api.received()).toContain("Say hello.")
  expect(user.api.received()).not.toMatch(/1 finding|Edit retry|vibesenpai:/)
})
