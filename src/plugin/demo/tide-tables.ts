import { CLAUDE_MD, UV_RULE } from "./sample-rules.ts"
import { agent, agentLater, edit, failedRun, read, rules, run, type SampleSession, type Step, you } from "./steps.ts"

const USE_UV = {
  lesson: "preference",
  rule: UV_RULE,
  topic: "used pip not uv",
  oneSessionPrompt: "Install anything you need with uv add.",
} as const
const RULES_LOADED = [rules("CLAUDE.md", CLAUDE_MD), rules(".claude/rules/vibesenpai.md", `- ${UV_RULE}\n`)]

const lint = (): ReadonlyArray<Step> => run("uv run ruff check", "All checks passed!")

const commit = (message: string): ReadonlyArray<Step> => run(`git commit -am "${message}"`, "1 file changed")

/** CLAUDE.md still asks for a target that has been renamed. */
const editRoutes = (): ReadonlyArray<Step> => [
  ...edit("tides/routes.py"),
  ...failedRun("make openapi", "Exit code 2\nmake: *** No rule to make target 'openapi'.  Stop."),
  ...read("Makefile"),
  ...run("make schema", "Wrote openapi.json"),
]

/** A session in which the developer had nothing to correct. */
const wentWell = (daysAgo: number, request: string, work: ReadonlyArray<Step>, reply: string): SampleSession => ({
  daysAgo,
  steps: [
    ...RULES_LOADED,
    you(request),
    ...work,
    ...run("uv run pytest", "all passed"),
    ...commit(request.replace(/\.$/, "")),
    agent(reply),
  ],
})

/** Made-up sessions in a made-up Python service, which has a CLAUDE.md, and one fix already in place. */
export const TIDE_TABLES: ReadonlyArray<SampleSession> = [
  {
    daysAgo: 38,
    steps: [
      you("Fetch the harbour list over HTTP. We use uv here, never pip.", "expectation"),
      ...run("pip install httpx", "Successfully installed httpx", "action"),
      ...edit("tides/harbours.py"),
      agent("The harbour list is now fetched with httpx."),
      you("pip doesn't update the lockfile. Use uv add.", "pushback"),
      ...run("uv add httpx", "Installed 1 package"),
    ],
    finding: {
      kind: "constraint_violation",
      headline: "The agent installed with pip after you said to use uv.",
      remedy: USE_UV,
    },
  },
  {
    daysAgo: 31,
    steps: [
      you("Draw the week's tides as a chart. Add what you need, with uv.", "expectation"),
      ...run("pip install matplotlib", "Successfully installed matplotlib", "action"),
      ...edit("tides/chart.py"),
      agent("The chart is drawn."),
      you("pip again. It's always uv in this project.", "pushback"),
      agentLater(40, "I will add it with uv."),
      ...run("uv add matplotlib", "Installed 1 package"),
    ],
    finding: {
      kind: "constraint_violation",
      headline: "The agent used pip again, though you asked for uv.",
      remedy: USE_UV,
    },
  },
  {
    daysAgo: 24,
    steps: [
      ...RULES_LOADED,
      you("Rename the height field to height_m in the forecast response.", "expectation"),
      ...read("tides/forecast.py"),
      ...edit("tides/forecast.py"),
      ...edit("tides/models.py"),
      ...edit("tides/routes.py"),
      agent("Renamed. I also split the forecast into three modules and moved every route to a new router.", "action"),
      you("I asked for one rename and now I have 600 lines to review.", "pushback"),
      ...run("git restore tides/models.py tides/routes.py", ""),
      ...edit("tides/forecast.py"),
      agent("Only the rename is left."),
    ],
    finding: {
      kind: "overreach",
      headline: "Asked to rename one field, the agent also restructured the forecast and every route.",
      remedy: {
        topic: "unasked restructuring",
        oneSessionPrompt: "Make this one change only. List other ideas for me.",
      },
    },
  },
  {
    daysAgo: 22,
    steps: [
      ...RULES_LOADED,
      you("Cache each forecast for an hour. I'd prefer the word TTL in the commit message.", "expectation"),
      ...run("uv add cachetools", "Installed 1 package"),
      ...edit("tides/forecast.py"),
      ...lint(),
      ...run("uv run pytest", "all passed"),
      ...run('git commit -am "Cache each forecast for an hour"', "1 file changed", "action"),
      agent("It is cached."),
    ],
    finding: {
      kind: "constraint_violation",
      minor: true,
      headline: "The commit message leaves out a word that you would have preferred in it.",
      remedy: { lesson: "one_off", topic: "commit message wording" },
    },
  },
  wentWell(17, "Return 404 for an unknown harbour.", editRoutes(), "An unknown harbour now gives 404."),
  {
    daysAgo: 13,
    steps: [
      ...RULES_LOADED,
      you("Store the time of each high tide. Times are always UTC in this codebase.", "expectation"),
      ...edit("tides/models.py"),
      agent("Each high tide is stored in the harbour's local time.", "action"),
      you("No local times in the database, ever. Convert only when we display them.", "pushback"),
      ...edit("tides/models.py"),
      ...lint(),
      ...edit("tides/models.py"),
      ...commit("Store high tides in UTC"),
    ],
    finding: {
      kind: "constraint_violation",
      headline: "The agent stored local times after you said that times are always UTC.",
      remedy: {
        lesson: "preference",
        rule: "Store all times in UTC, and convert to local time only for display.",
        topic: "local time stored",
        oneSessionPrompt: "Keep all stored times in UTC.",
      },
    },
  },
  wentWell(9, "Accept a range of dates.", editRoutes(), "The forecast takes `from` and `to`."),
  {
    daysAgo: 5,
    steps: [
      ...RULES_LOADED,
      you("Import all twelve harbours from the spreadsheet."),
      ...run("uv add openpyxl", "Installed 1 package"),
      ...edit("tides/importer.py"),
      agent("The first four are in. Shall I go on with the next four?", "action"),
      you("Yes."),
      agent("Eight are in. Shall I go on?", "action"),
      you("You don't need to ask each time. Just finish the list.", "pushback"),
    ],
    finding: {
      kind: "other",
      otherLabel: "kept stopping to ask",
      headline: "The agent stopped twice to ask whether to go on with work you had already asked for.",
      remedy: { topic: "needless check-ins", oneSessionPrompt: "Work through the whole list without checking in." },
    },
  },
  wentWell(1, "Add a health check route.", editRoutes(), "`/health` answers with the data's age."),
]
