import { join } from "node:path"
import { expect, it } from "vitest"
import { managedFolder, managedSettingsFiles } from "../../../src/pipeline/claude-code/settings/locations.ts"
import { machine, writeFile } from "../../support/machine.ts"

it("knows each platform's folder", () => {
  expect(["linux", "darwin", "win32"].map((platform) => managedFolder({}, platform))).toEqual([
    "/etc/claude-code",
    "/Library/Application Support/ClaudeCode",
    "C:\\Program Files\\ClaudeCode",
  ])
})

it("lists the main file, then the drop-ins by name, without hidden files or other kinds", () => {
  const folder = join(machine().home, "managed")
  const listed = () => managedSettingsFiles({ VIBESENPAI_MANAGED_FOLDER: folder })
  expect(listed()).toEqual([join(folder, "managed-settings.json")])
  for (const name of ["20-b.json", "10-a.json", ".hidden.json", "notes.txt"])
    writeFile(join(folder, "managed-settings.d", name), "{}")
  expect(listed().slice(1)).toEqual(["10-a.json", "20-b.json"].map((name) => join(folder, "managed-settings.d", name)))
})
