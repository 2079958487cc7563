import { expect, it } from "vitest"
import { isSamePath, pathWithin, usualSpelling, withForwardSlashes } from "../../src/events/paths.ts"

const ON_DRIVE = [
  "C:\\my shop",
  "c:\\my shop\\",
  "C:/my shop",
  "\\\\?\\C:\\my shop",
  "/c/my shop",
  "/cygdrive/c/My Shop",
]
const ON_SHARE = ["\\\\files\\team\\shop", "//files/team/shop", "\\\\?\\UNC\\FILES\\team\\shop"]

it.each([[ON_DRIVE], [ON_SHARE]])("takes every spelling of a Windows folder for the same one", (spellings) => {
  const [usual] = spellings
  for (const other of spellings) {
    expect(isSamePath(usual, other), other).toBe(true)
    expect([pathWithin(usual, other), pathWithin(other, usual)], other).toEqual(["", ""])
    expect(pathWithin(usual, `${other}/src\\Cart.cs`), other).toBe("src/Cart.cs")
    expect(pathWithin(other, `${usual}-fix\\a.cs`), other).toBeUndefined()
  }
})

it("keeps drives apart, and leaves POSIX paths their case and spelling", () => {
  expect(pathWithin("C:\\shop", "D:\\shop\\a.cs")).toBeUndefined()
  expect(pathWithin("C:\\", "c:/shop")).toBe("shop")
  expect(pathWithin("/c/shop", "/c/Shop/a.cs")).toBeUndefined()
  expect(usualSpelling("/c/shop", "/home/ada")).toBe("/c/shop")
  expect(usualSpelling("/tmp/a", "C:\\shop")).toBe("/tmp/a")
})

it.each([
  ["src\\gen\\.cache\\**", "src/gen/.cache/**"],
  ["py .\\.lint.py", "py ./.lint.py"],
  ["src/**/*\\.test\\.ts", "src/**/*\\.test\\.ts"],
  ["rm foo\\.bak", "rm foo\\.bak"],
])("a model's %s is read as %s", (text, read) => expect(withForwardSlashes(text)).toBe(read))
