#!/usr/bin/env node
// Compiling the CLI takes a third of a short command's time, so it runs from the bytecode that the build saved, if
// this same Node did the build.
import { existsSync, readFileSync } from "node:fs"
import { createRequire, Module } from "node:module"
import { dirname, join } from "node:path"
import { Script } from "node:vm"

const filename = join(import.meta.dirname, "plugin", "scripts", "cli.cjs")
const bytecode = join(import.meta.dirname, `cli-${process.version}-${process.platform}-${process.arch}.bytecode`)
const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined
const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename, cachedData })
script.runInThisContext()({}, createRequire(filename), {}, filename, dirname(filename))
