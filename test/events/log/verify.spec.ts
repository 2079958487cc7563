import { describe, expect, it } from "vitest"
import { commitBytes, diskHolding, openAs, serialCommits } from "../../support/logs.ts"

const commits = serialCommits(["user", "a", "a", "user", "b", "user", "user", "a", "b", "a"])
const ids = commits.map(({ id }) => id)
const without = (...lost) => ids.filter((id) => !lost.includes(id))
const bytesOf = (some) => Buffer.concat(some.map((commit) => (Buffer.isBuffer(commit) ? commit : commitBytes(commit))))
/** A blank line comes before each commit. */
const lineOf = (index) => 2 * index + 2

const check = (bytes) => {
  const log = openAs(diskHolding(bytes))
  return { ...log.verify(), keys: log.keys() }
}

describe("reliability 4: verify names the line, once, and the rest replays", () => {
  it("finds nothing in a sound log", () => {
    expect(check(bytesOf(commits))).toMatchObject({ commits: 10, events: 10, problems: [], keys: ids })
  })

  it.each([
    ["with one bit flipped", (byte) => byte ^ 1],
    ["made a newline", () => 10],
  ])("for any byte %s", (_, change) => {
    const sound = bytesOf(commits)
    const owners = commits.flatMap((commit, index) => Array.from(commitBytes(commit), (_, at) => ({ index, at })))
    for (const [offset, { index, at }] of owners.entries()) {
      const bytes = Buffer.from(sound)
      bytes[offset] = change(sound[offset])
      if (bytes.equals(sound)) continue
      const { problems, keys } = check(bytes)
      // Without its leading newline a commit moves up a line; with a second one, down.
      const shift = at === 0 ? -1 : at === 1 && bytes[offset] === 10 ? 1 : 0
      expect(problems, `byte ${offset}`).toMatchObject([{ line: lineOf(index) + shift, problem: "damaged" }])
      expect(keys).toEqual(without(ids[index]))
    }
  })

  it("for any dropped line but the last, which is only a shorter log", () => {
    const lines = String(bytesOf(commits)).split("\n")
    for (const [index, id] of ids.entries()) {
      const { problems, keys } = check(Buffer.from(lines.toSpliced(lineOf(index) - 1, 1).join("\n")))
      expect(problems, id).toEqual(id === ids.at(-1) ? [] : [{ line: lineOf(index) + 1, problem: "missing_before" }])
      expect(keys).toEqual(without(id))
    }
  })

  it("for any line repeated at any later place", () => {
    for (const [index, commit] of commits.entries()) {
      for (let place = index + 1; place <= commits.length; place++) {
        const { problems, keys, lostClaims } = check(bytesOf(commits.toSpliced(place, 0, commit)))
        expect(problems).toEqual([{ line: lineOf(place), problem: "repeated" }])
        expect(lostClaims).toBe(0)
        const countsAgain = commit.version === null && place > index + 1
        expect(keys).toEqual(countsAgain ? ids.toSpliced(place, 0, commit.id) : ids)
      }
    }
  })

  it("for any two lines swapped", () => {
    for (let first = 0; first < commits.length; first++) {
      for (let second = first + 1; second < commits.length; second++) {
        const swapped = commits.with(first, commits[second]).with(second, commits[first])
        const { problems, keys, lostClaims } = check(bytesOf(swapped))
        expect(problems).toEqual([{ line: lineOf(first), through: lineOf(second), problem: "out_of_order" }])
        expect(lostClaims).toBe(0)
        const isOvertaken = ({ stream, version }, index) =>
          swapped.slice(0, index).some((earlier) => earlier.stream === stream && earlier.version > version)
        expect(keys).toEqual(swapped.filter((...place) => !isOvertaken(...place)).map(({ id }) => id))
      }
    }
  })

  it("for a dropped line that the next writer had not seen", () => {
    const unaware = { ...commits[5], after: "c3" }
    const { problems } = check(bytesOf([...commits.slice(0, 4), unaware, ...commits.slice(6)]))
    expect(problems).toEqual([{ line: lineOf(7), problem: "missing_before" }])
  })

  it("for a damaged line that several writers had seen", () => {
    const damaged = commitBytes(commits[1]).fill("?", 40, 41)
    const racers = [{ id: "x", after: "c0" }, { id: "y", after: "c1" }, commits[2]]
    expect(check(bytesOf([commits[0], damaged, ...racers])).problems).toEqual([{ line: 4, problem: "damaged" }])
  })

  it("for a dropped line long after a torn one", () => {
    const torn = commitBytes({ id: "torn" }).subarray(0, 50)
    expect(check(bytesOf([commits[0], torn, ...commits.slice(1).toSpliced(4, 1)])).problems).toEqual([
      { line: 4, problem: "damaged" },
      { line: 13, problem: "missing_before" },
    ])
  })
})
