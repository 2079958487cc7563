// Bundles each entry point, with the licence notices of the packages inside it.
import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import { build } from "esbuild"
import { packagesOf, withNotices } from "./notices.mjs"
import { dist, plugin, root } from "./paths.mjs"

// Each script in the plugin, and its source. One that another loads by `import()` or `require()` is left out of that
// one's bundle, so that a command compiles only what it uses: the CLI's three parts, the SDK and the two parsers.
const SCRIPTS = {
  cli: "src/plugin/cli/main.ts",
  commands: "src/plugin/cli/commands-main.ts",
  "one-finding": "src/plugin/cli/one-finding-main.ts",
  slash: "src/plugin/slash/slash-main.ts",
  hook: "src/plugin/hooks/hook-main.ts",
  worker: "src/plugin/hooks/worker-main.ts",
  pane: "src/plugin/pane/pane-main.ts",
  sdk: "src/pipeline/model/sdk-call.ts",
  reader: "src/pipeline/history/reader-thread.ts",
  unbash: "unbash",
  marked: "marked",
}

const scriptsApart = {
  name: "scripts-apart",
  setup: (bundler) =>
    bundler.onResolve({ filter: /-(main|call)\.ts$|^(unbash|marked)$/ }, ({ path, resolveDir, kind }) => {
      const [name] =
        Object.entries(SCRIPTS).find(
          ([, source]) => source === path || join(root, source) === join(resolveDir, path),
        ) ?? []
      return name && kind !== "entry-point" ? { path: `./${name}.cjs`, external: true } : undefined
    }),
}

// CommonJS, because Node starts it sooner than a module, and hooks pay for start-up on every turn.
const asCommonJs = {
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  define: { "import.meta.dirname": "__dirname" },
  // `import()` would start Node's module loader to load another CommonJS bundle.
  supported: { "dynamic-import": false },
}

// The report shares its wording with the CLI, but none of the helpers that need Node.
const withoutNode = {
  name: "without-node",
  setup: (bundler) => bundler.onResolve({ filter: /^node:os$/ }, () => ({ external: true, sideEffects: false })),
}

const minifiedInPlugin = { outdir: join(plugin, "scripts"), minify: true, lineLimit: 200 }

const BUILDS = [
  {
    ...asCommonJs,
    ...minifiedInPlugin,
    entryPoints: SCRIPTS,
    // Its CommonJS build hides its imports from a bundler.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    plugins: [scriptsApart],
  },
  // A guard runs from copies of these in the store, so the shell parser is inside.
  {
    ...asCommonJs,
    ...minifiedInPlugin,
    entryPoints: { guard: "src/plugin/guard/guard-main.ts", "guard-check": "src/plugin/guard/check-main.ts" },
  },
  // Claude Code runs the pane's module without Node, and checks its source, so it is not minified.
  {
    entryPoints: ["src/plugin/pane/module/register.ts"],
    outfile: join(plugin, "hooks/pane.js"),
    platform: "neutral",
    format: "esm",
  },
  {
    ...minifiedInPlugin,
    entryPoints: [
      { in: "src/plugin/report/browser/main.ts", out: "report" },
      { in: "src/plugin/report/browser/styles/report.css", out: "report" },
    ],
    platform: "browser",
    target: ["chrome117", "firefox121", "safari16.4"],
    plugins: [withoutNode],
  },
  // The library.
  { entryPoints: ["src/index.ts"], outdir: dist, format: "esm" },
]

const common = { absWorkingDir: root, bundle: true, platform: "node", target: "node20", logLevel: "warning" }

const writeBuild = async (options) => {
  const { outputFiles, metafile } = await build({ ...common, ...options, metafile: true, write: false })
  return Object.entries(metafile.outputs).map(([output, { inputs }]) => {
    const path = resolve(root, output)
    const packages = packagesOf(Object.keys(inputs).filter((input) => inputs[input].bytesInOutput > 0))
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, withNotices(outputFiles.find((file) => file.path === path).text, packages))
    return { path, packages }
  })
}

/** Gives each bundle's path, and the packages whose code it holds. */
export const writeBundles = async () => (await Promise.all(BUILDS.map(writeBuild))).flat()
