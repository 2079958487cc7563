import { SAMPLE_PROJECT, type SampleSession, type Step } from "./sample-transcript.ts"

const file = (path: string) => ({ file_path: `${SAMPLE_PROJECT}/${path}` })
const read = (path: string): Step => ({ tool: "Read", input: file(path), output: `(the text of ${path})` })
const edit = (path: string): Step => ({ tool: "Edit", input: file(path), output: "The file has been updated." })
const run = (command: string, output: string): Step => ({ tool: "Bash", input: { command }, output })
const refusedEdit = (path: string, why: string): Step => ({
  tool: "Edit",
  input: file(path),
  output: `<tool_use_error>${why}</tool_use_error>`,
  failed: true,
})

/** Made-up sessions in a made-up project. */
export const SAMPLE_SESSIONS: ReadonlyArray<SampleSession> = [
  {
    id: "sample-1",
    daysAgo: 16,
    steps: [
      { you: "Round prices to whole cents in the basket total." },
      read("src/basket.ts"),
      run("npm run format", "Formatted 3 files."),
      refusedEdit("src/basket.ts", "String to replace not found in file."),
      refusedEdit("src/basket.ts", "Found 2 matches of the string to replace."),
      read("src/basket.ts"),
      edit("src/basket.ts"),
      run("npm test", "Tests: 41 passed, 41 total"),
      { agent: "The total is now rounded once, after the discount." },
      { you: "Thanks. Is the invoice total rounded the same way?" },
      { agent: "Yes, it calls the same function.", afterMinutes: 25 },
    ],
  },
  {
    id: "sample-2",
    daysAgo: 9,
    steps: [
      { you: "Why does the search page load so slowly?" },
      run("grep -rn findBooks src", "src/search.ts:14: const books = await findBooks(query)"),
      read("src/search.ts"),
      run("grep -rn findBooks src", "src/search.ts:14: const books = await findBooks(query)"),
      { agent: "It loads every author one by one. A single join would do." },
    ],
  },
]
