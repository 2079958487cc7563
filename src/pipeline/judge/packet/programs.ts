// What is known of programs' arguments. A program that is not here shows only its subcommand, flags, files and hosts.

const oneOf = (list: string): RegExp => new RegExp(`^(?:${list.trim().split(/\s+/).join("|")})$`)

export const PLUMBING = oneOf(String.raw`cd pushd popd echo printf true false : exit set sort uniq tr cut sleep test \[
  set-location push-location write-output write-host start-sleep out-null out-string format-\w+ \w+-object`)
export const READS_FILES = oneOf("cat head tail less wc nl ls tree stat file diff get-content get-childitem test-path")
/** Their first operand is a pattern or a script. */
export const MATCHES = oneOf("grep egrep rg ag jq awk sed select-string")
export const LOOKS = oneOf("find fd pwd which get-location get-command")
export const SHOWS_FILES = oneOf("cat head tail less nl sed jq get-content")
export const GIT_LOOKS = oneOf("status diff log show blame grep rev-parse ls-files")

export const TAKES_PATHS = oneOf(`rm mv cp chmod chown mkdir rmdir touch ln tee (?:remove|copy|move|rename)-item`)
export const INTERPRETERS = oneOf(
  String.raw`(?:ba|z)?sh source \. node tsx ts-node python[\d.]* py ruby perl php pwsh powershell`,
)
/** Tests, builds and linters, whose operands are files and targets. */
export const CHECKERS =
  oneOf(`pytest unittest tox nox mypy pyright ruff flake8 pylint black jest vitest mocha ava playwright
  tsc eslint biome prettier golangci-lint staticcheck gofmt rspec rubocop phpunit pest phpstan psalm phpcs ctest msbuild
  shellcheck pre-commit`)
/** Their operands name tasks, which may do anything. */
export const TASK_RUNNERS = oneOf(`make just task rake mvnw? gradlew? sbt bazel turbo nx`)
export const TOOLCHAINS =
  oneOf(`npm pnpm yarn bun deno pip3? pipx uv poetry conda cargo go dotnet bundle gem composer mix
  swift mise brew apt apt-get`)
/** After these subcommands of a toolchain come packages or targets. */
export const TAKES_TARGETS =
  oneOf(`i install add remove rm uninstall update upgrade get require test nextest build check vet
  clippy fmt lint`)
/** Git's other subcommands take messages, patterns or settings. */
export const GIT_TAKES_NAMES =
  oneOf(`add branch checkout cherry-pick clean diff fetch log blame merge mv pull push rebase remote
  reset restore revert rm show switch tag worktree`)

/** What looks like a file among their operands may be the path of a URL. */
export const FETCHES = oneOf("curl wget https? xh gh glab invoke-webrequest invoke-restmethod")

/** They run the rest of their line as a command. */
export const WRAPPERS = oneOf("sudo env time timeout nohup nice xargs command exec npx bunx uvx")
/** After one of these, the next word still says what is to be done. */
export const GROUPS = oneOf("run run-script exec x dlx compose tool pip mod artisan")
export const VERBS =
  oneOf(`add apply build check checkout checks clear clone close comment create delete deploy describe destroy diff
  down drop edit get install list logs ls merge migrate package pop prune publish pull push ready remove reopen rerun reset
  restart review rm run set show start status stop sync test up update view watch`)

/** A program, subcommand or flag that deals in secrets. No operand after it is shown. */
export const GUARDED =
  /passw|passphrase|pass$|secret|token|credential|log-?in|sign-?in|auth(?!or)|crypt|vault|unlock|key|otp|^(?:config|configure|set|setx|export|read|say|op|gpg|openssl|security|redis-cli|(?:add|create)-?user|user(?:add|mod))$/i
/** The value of one of these is a message, a pattern, a script, a body, a header or a variable. */
export const TEXT_FLAGS =
  /^(?:-[a-z]{0,3}m|-[cepHFSGL]|--(?:message|title|body|notes?|grep|regexp|author|format|pretty|eval|exec|command|env|header|data[a-z-]*|(?:raw-)?field|jq|push-option|config|define|build-arg|user)|-(?:ldflags|Value|Body|Headers|Command|Pattern))$/
export const FILTER_FLAGS = oneOf(
  "-run -bench -k -t -g --grep --filter --tests --testNamePattern --test-name-pattern -Dtest",
)
/** Their values are branches, workspaces and folders, whatever the program. */
export const NAME_FLAGS = oneOf("--base --head --branch --workspace --package --project --prefix --namespace -tags")
/** Common switches of tests, builds and linters. They take no value, so a target may follow. */
const SWITCHES = oneOf(`--all --all-features --all-targets --bail --check --ci --coverage --fix --headed --lib --locked
  --no-build --no-restore --noEmit --offline --release --run --runInBand --strict --test --watch --write`)
export const isCheckersFlag = (flag: string): boolean =>
  [SWITCHES, FILTER_FLAGS, NAME_FLAGS].some((list) => list.test(flag))
/** Short flags that take text elsewhere, and a name here. */
export const NAMED_BY_SHORT_FLAG = /^(?:cargo \S+ -p|dotnet (?:build|test) -c|git (?:switch|branch) -[cm])$/
/** These take a value, and may stand before the subcommand. */
export const LEADING_FLAGS = oneOf("-C -c --git-dir --work-tree --prefix --filter -n --namespace")
