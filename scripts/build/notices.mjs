// The licence notices of the packages whose code is shipped, read from those packages.
import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join, relative, sep } from "node:path"
import { readJson, root } from "./paths.mjs"

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/
const NOTICE_FILE = /^(?:licen[cs]e|copying|notice|third[-_]party[-_]notices)(?:-\w+)?(?:\.md|\.txt)?$/i
const RULE = "-".repeat(80)

const withSlashes = (path) => path.replaceAll(sep, "/")

/** The folders of the packages that hold these files. All paths are relative to the root, with forward slashes. */
export const packagesOf = (files) => [...new Set(files.flatMap((file) => file.match(PACKAGE_FOLDER) ?? []))].sort()

// At any depth, because a package may keep code that it took from another in a subfolder, with that code's licence.
const noticeFilesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : noticeFilesIn(path)
    return NOTICE_FILE.test(entry.name) ? [path] : []
  })

const readNotice = (packageFolder) => {
  const folder = join(root, packageFolder)
  const { name, version, license, author, repository } = readJson(folder, "package.json")
  const texts = noticeFilesIn(folder)
    .sort()
    .map((path) => `${withSlashes(relative(folder, path))}:\n\n${readFileSync(path, "utf8").trim()}`)
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so its code cannot be shipped.`)
  const facts = Object.entries({
    Licence: license,
    Author: author?.name ?? author,
    Source: repository?.url ?? repository,
  }).flatMap(([label, value]) => (value ? [`${label}: ${value}`] : []))
  const body = texts.length > 0 ? texts : ["The package comes with no licence file."]
  return [[RULE, `${name} ${version}`, ...facts].join("\n"), ...body].join("\n\n").replaceAll("\r\n", "\n")
}

const notices = new Map()
const noticeOf = (packageFolder) => {
  if (!notices.has(packageFolder)) notices.set(packageFolder, readNotice(packageFolder))
  return notices.get(packageFolder)
}

// One character outside ASCII would double the memory that Node takes for a script's source, and `</` could end the
// comment or the element of a page that holds it.
const asComment = (text) => {
  const escaped = text
    .replace(/[^\n\t -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replace(/(?<=[*<])\//g, "\\/")
  return `/*! ${escaped}\n*/\n`
}

/** A bundle ends with its own notices, because a guard's scripts and the report's are copied out of the plugin. */
export const withNotices = (code, packages) =>
  packages.length === 0
    ? code
    : code + asComment(["This file holds code from these packages.", ...packages.map(noticeOf)].join("\n\n"))

/** Writes one file of notices for all that is `shipped` inside a folder. */
export const writeNoticesFile = (folder, shipped) => {
  const inside = shipped.filter(({ path }) => path.startsWith(folder + sep))
  const sections = packagesOf(inside.flatMap(({ packages }) => packages)).map((packageFolder) => {
    const holders = inside.filter(({ packages }) => packages.includes(packageFolder))
    const paths = holders.map(({ path }) => withSlashes(relative(folder, path))).sort()
    return `${noticeOf(packageFolder)}\n\nIts code is in: ${paths.join(", ")}`
  })
  const text = ["The files in this folder hold code from these packages.", ...sections].join("\n\n")
  writeFileSync(join(folder, "THIRD-PARTY-NOTICES.txt"), `${text}\n`)
}
