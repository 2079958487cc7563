import { expect, it } from "vitest"
import { scanner } from "../../support/scanner.ts"
import { transcript } from "../../support/transcript.ts"

it.each([
  [{ entrypoint: "sdk-cli", promptSource: "sdk" }, true],
  [{ entrypoint: "sdk-py" }, true],
  [{ entrypoint: "claude-code-github-action" }, true],
  [{ entrypoint: "sdk-ts", promptSource: "sdk", origin: { kind: "human" } }, false],
  [{ entrypoint: "claude-vscode", promptSource: "sdk" }, false],
  [{ entrypoint: "claude-desktop", promptSource: "sdk" }, false],
  [{ entrypoint: "cli", promptSource: "typed" }, false],
  [{}, false],
])("a session prompted with %j is headless: %s, until a person resumes it", async (fields, isHeadless) => {
  const { save, scan } = scanner()
  const session = transcript().prompt("Go", fields).say("Done")
  save(session)
  expect((await scan()).history.sessions.all).toMatchObject([{ isHeadless }])
  save(session.prompt("More", { entrypoint: "cli" }).prompt("And more", fields))
  expect((await scan()).history.sessions.all).toMatchObject([{ isHeadless: false }])
})
