import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { readFileSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { join } from "node:path"
import { buffer } from "node:stream/consumers"
import { onTestFinished } from "vitest"

/** Serves a repository over HTTP on loopback, and gives its URL. Claude Code takes no `file:` URL. */
const serveRepository = async (folder, env) => {
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, "http://127.0.0.1")
    const backend = spawn("git", ["http-backend"], {
      env: {
        ...{ ...env, GIT_PROJECT_ROOT: folder, GIT_HTTP_EXPORT_ALL: "1" },
        ...{ REQUEST_METHOD: request.method, CONTENT_TYPE: request.headers["content-type"] },
        ...{ PATH_INFO: pathname.replace("/release.git", "/.git"), QUERY_STRING: search.slice(1) },
      },
    })
    request.pipe(backend.stdin)
    const answer = await buffer(backend.stdout)
    const end = answer.indexOf("\r\n\r\n")
    const headers = String(answer.subarray(0, end)).split("\r\n")
    const { Status = "200", ...rest } = Object.fromEntries(headers.map((header) => header.split(": ")))
    response.writeHead(Number.parseInt(Status, 10), rest).end(answer.subarray(end + 4))
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}/release.git`
}

/** The release folder as a maintainer would publish it, from this checkout or from another. */
export const publishedRelease = async ({ home, env }, checkout = ".") => {
  const folder = join(home, "release")
  const git = (...args) => execFileSync("git", args, { cwd: folder, env })
  const commit = () => {
    git("add", "--all")
    git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Release")
  }
  const writeFrom = (from) => execFileSync(process.execPath, [join(from, "scripts", "release.mjs"), folder])
  writeFrom(checkout)
  git("init", "--quiet", "--initial-branch=main")
  commit()
  return {
    folder,
    url: await serveRepository(folder, env),
    replaceWithThisBuild: () => {
      writeFrom(".")
      commit()
    },
    raiseVersion: (version) => {
      const manifest = join(folder, ".claude-plugin", "plugin.json")
      writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, "utf8")), version }))
      commit()
    },
  }
}
