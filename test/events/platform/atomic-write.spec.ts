import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { writeAtomically } from "../../../src/events/platform/atomic-write.ts"
import { scratchFolder } from "../../support/machine.ts"

const withOldFile = () => {
  const folder = scratchFolder()
  const path = join(folder, "file")
  writeFileSync(path, "old")
  return { folder, path, left: () => readdirSync(folder).sort(), text: () => readFileSync(path, "utf8") }
}

it.skipIf(process.platform === "win32")("makes a private file in a private folder, or one like another", () => {
  const folder = join(scratchFolder(), "new")
  const path = join(folder, "file")
  writeAtomically(path, "one")
  expect([folder, path].map((made) => statSync(made).mode & 0o777)).toEqual([0o700, 0o600])
  chmodSync(path, 0o664)
  writeAtomically(path, "two", { like: statSync(path), sync: true })
  expect([readFileSync(path, "utf8"), statSync(path).mode & 0o777]).toEqual(["two", 0o664])
})

it.each([
  [[false], [0]],
  [
    [true, false],
    [0, 3],
  ],
])("changes nothing when the answers are %j, first asked while the draft is empty", (answers, draftSizes) => {
  const { folder, path, left, text } = withOldFile()
  const sizes = []
  const isWanted = () => answers[sizes.push(statSync(join(folder, left()[0])).size) - 1]
  expect(writeAtomically(path, "new", { isWanted })).toBe(false)
  expect([sizes, left(), text()]).toEqual([draftSizes, ["file"], "old"])
})

it("leaves no draft when the rename fails", () => {
  const { folder, left } = withOldFile()
  mkdirSync(join(folder, "taken"))
  expect(() => writeAtomically(join(folder, "taken"), "new")).toThrow()
  expect(left()).toEqual(["file", "taken"])
})

it("never makes the folder that it is given for its draft", () => {
  const { folder, path, left, text } = withOldFile()
  expect(() => writeAtomically(path, "new", { draftFolder: join(folder, "removed") })).toThrow("ENOENT")
  expect([left(), text()]).toEqual([["file"], "old"])
})

it("removes the draft of a process that is gone, and no running one's", () => {
  const { folder, path, left } = withOldFile()
  const [gone, running] = [2 ** 30, process.pid].map((pid) => `.vibesenpai-draft-${pid}-a.tmp`)
  for (const name of [gone, running]) writeFileSync(join(folder, name), "")
  writeAtomically(path, "new")
  expect(left()).toEqual([running, "file"])
})
