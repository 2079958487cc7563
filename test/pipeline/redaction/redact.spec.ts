import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { hostileLines } from "../../../bench/hostile-lines.mjs"
import { clip, clipStart, excerpt } from "../../../src/pipeline/redaction/excerpt.ts"
import { hideHomeNames, redact } from "../../../src/pipeline/redaction/redact.ts"
import { commandsWithPassword, looserSentences, sureSentences, withoutPassword } from "../../support/passwords.ts"
import { plantedSecrets } from "../../support/secrets.ts"

const seeded = { seed: 7, numRuns: 2000 }
const harmless = [
  "commit 3f786850e387550fdab836ed7e6dc881de23001b",
  'key: "123e4567-e89b-42d3-a456-426614174000"',
  "git clone git@github.com:x/y && git fetch ssh://git@github.com/x/y",
  "npm i pkg@1.2.3 @scope/pkg@latest",
  "icon@2x.png",
  "/icon%402x.png /%40scope/pkg%401.2.3 ?remote=git%40github.com",
  "tokens: [redacted], afterwards, 3f786850e387550fdab836ed7e6dc881de23001b",
  "max_tokens: 4096",
  "(token: string, password: Password) => void",
  "const token = await getToken()",
  "apiKey: process.env.API_KEY,",
  "connect(password=password)",
  'TOKEN=$GITHUB_TOKEN PASSWORD="$(cat file)" TOKEN= npm test',
  'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS"',
  'grep "password=" file && echo "done"',
  "docker run -u 1000:1000 app",
  "PWD=/srv/app SECRET=./secret.txt",
  "The token: it expired. Use bearer authentication or basic validation.",
  'TOKEN="a$(get "b")c" TOKEN_URL=https://example.com/oauth2',
  "http://localhost:3000/pkg@1",
  "Pass the --token flag",
  "--- PASS: TestOpenFile_Twice2 (0.10s)",
  'fail("no token: "+err.Error(), "sorry")',
  "privateKey = ed25519.PrivateKey(bytes)",
  "**Send token: ON**, token: `NAME`, usePassword = 0",
  "task-management-system-for-everyone",
  "password:\nnext1",
  "the token is 3f786850e387550fdab836ed7e6dc881de23001b",
  'fields = ["password", "password2"], token getUserByIdFromDb, secret a1b2c3d4x.json',
  "SECRET_KEY = os.environ['SECRET_KEY']",
  'password=[redacted] token: […] secret="[redacted] […] rest"',
  ...withoutPassword,
]
const filled = (line, password) => line.replace("X", () => password)
const withPassword = [...commandsWithPassword, ...sureSentences, ...looserSentences]
const fragments = fc.oneof(
  fc.constantFrom(...plantedSecrets.map(({ text }) => text), ...harmless),
  fc.constantFrom(...withPassword.map((line) => filled(line, "Tr0ub4dor&3"))),
  fc.constantFrom(
    ..."\"'\\\n =:@/.,-",
    "password",
    "token",
    " -u ",
    "://",
    "Bearer ",
    "/home/",
    "-Users-",
    "[redacted]",
  ),
  fc.string({ maxLength: 6 }),
)
const mixtures = fc.array(fragments, { maxLength: 12 }).map((parts) => parts.join(""))

describe("redact", () => {
  it.each(plantedSecrets)("removes a $name and nothing around it", ({ text, secret }) => {
    const result = redact(`Before this, ${text}\nand after it.`)
    expect(result).not.toContain(secret)
    expect(result).toMatch(/^Before this, .*\[(redacted|email)\].*\nand after it\.$/s)
  })

  it.each(withPassword)("hides the password of %j, and nothing else", (line) => {
    for (const password of ["Tr0ub4dor&3", "hunter2", "Dk8r2Wq5Zm7x", "p@ss-W0rd!"]) {
      expect(redact(filled(line, password))).toBe(filled(line, "[redacted]"))
    }
  })

  it.each([...commandsWithPassword, ...sureSentences])("hides even a plain word in %j", (line) => {
    expect(redact(filled(line, "swordfish"))).toBe(filled(line, "[redacted]"))
  })

  it.each(["docker login -p X host", 'docker login -p "X" host', "echo X | sudo -S id", "the password is X now"])(
    "hides all of a very long value in %j",
    (line) => expect(redact(filled(line, "ab1/".repeat(500)))).toBe(filled(line, "[redacted]")),
  )

  it.each(harmless)("keeps %j", (text) => expect(redact(text)).toBe(text))

  it.each([
    ['A_TOKEN="a b c" run', 'A_TOKEN="[redacted]" run'],
    ["(A_TOKEN=abc1); run", "(A_TOKEN=[redacted]); run"],
    ["A_TOKEN=a\\ b1 run", "A_TOKEN=[redacted] run"],
    ["A_TOKEN=ab(c1) run", "A_TOKEN=[redacted] run"],
    ["password: supersecret", "password: [redacted]"],
    ["A_TOKEN=abc1&&run", "A_TOKEN=[redacted]&&run"],
    ["curl 'http://h/?token=abc1&page=2'", "curl 'http://h/?token=[redacted]&page=2'"],
    ['curl -d "{\\"password\\":\\"a b\\"}"', 'curl -d "{\\"password\\":\\"[redacted]\\"}"'],
    ["请联系sam@example.com谢谢", "请联系[email]谢谢"],
    [`KEYS=1 API_KEYS=${"a1b2c3d4x,".repeat(9)}none run`, `KEYS=1 API_KEYS=${"[redacted],".repeat(9)}none run`],
    ["DB_PASSWORD=ab;cd9|ef run", "DB_PASSWORD=[redacted] run"],
    ["A_TOKEN=abc1;Zx9Qw== PGPASSWORD=ab|cd psql", "A_TOKEN=[redacted] PGPASSWORD=[redacted] psql"],
    ["curl -u sam:ab;cd9 h", "curl -u sam:[redacted] h"],
    ["curl -u sam:[redacted];cd9 h", "curl -u sam:[redacted] h"],
    ["the password is S3cr3t=x(9", "the password is [redacted]"],
    ["password: ab|cd9", "password: [redacted]"],
    ["DB_PASSWORD=[redacted];cd9 run", "DB_PASSWORD=[redacted] run"],
    ["A_TOKEN=abc1;npm test|tail", "A_TOKEN=[redacted];npm test|tail"],
    ["Server=db;Password=ab;c1;User Id=sa;", "Server=db;Password=[redacted];User Id=sa;"],
    ["password: Summer(2024)", "password: [redacted]"],
    ["password=hunter2，别删", "password=[redacted]，别删"],
    ["发给 张伟@例子.中国谢谢", "发给 [email]谢谢"],
    ["千万不要把它发给欧阳张伟@example.com", "千万不要把它发给[email]"],
    ["לכתוב אל דנה@דוגמה.ישראל היום", "לכתוב אל [email] היום"],
    ["संपर्क@डाटामेल.भारत पर", "[email] पर"],
    ["curl -u sam:'a b' h", "curl -u sam:'[redacted]' h"],
  ])("keeps the syntax of %s", (command, expected) => expect(redact(command)).toBe(expected))

  it("is idempotent", () => {
    fc.assert(
      fc.property(mixtures, (text) => void expect(redact(redact(text))).toBe(redact(text))),
      seeded,
    )
  })

  it("removes a secret in any surrounding", () => {
    const gap = fc.constantFrom(" ", "\n", "\t", "\r\n")
    const around = fc.oneof(fc.string(), fc.constantFrom(...harmless))
    fc.assert(
      fc.property(around, gap, fc.constantFrom(...plantedSecrets), around, (before, space, planted, after) => {
        expect(redact(before + space + planted.text + space + after)).not.toContain(planted.secret)
      }),
      seeded,
    )
  })

  it("leaves a request made of excerpts unchanged", () => {
    const size = fc.nat(200)
    const piece = fc
      .tuple(mixtures, size, size, fc.constantFrom(clip, clipStart))
      .map(([text, first, second, cut]) => cut(excerpt(text, first), second))
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 4 }), (pieces) => {
        const request = pieces.map((text, turn) => `[${turn}] DEV: ${text}`).join("\n")
        expect(redact(request)).toBe(request)
      }),
      seeded,
    )
  })

  it.each(Object.keys(hostileLines))("still finds a secret after a hostile line: %s", (name) => {
    expect(redact(`${hostileLines[name](100_000)}\nrun --token=abc1`).slice(-22)).toBe("run --token=[redacted]")
  })
})

describe("hideHomeNames", () => {
  it.each([
    ["cd /Users/sam/app && ls /home/sam.lee", "cd ~/app && ls ~"],
    ["C:\\Users\\Sam Lee\\app", "~\\app"],
    ['"C:\\\\Users\\\\sam\\\\app"', '"~\\\\app"'],
    ["c:/Users/sam/app /mnt/c/Users/sam/app", "~/app ~/app"],
    ["C:/Users/Sam Lee/app '/c/users/Sam Lee' /c/Users/Sam\\ Lee/app", "~/app '~' ~/app"],
    ["C:\\Users\\Sam Lee\\temp c:\\USERS\\sam", "~\\temp ~"],
    ["C:/Users/sam and src/a.ts", "~ and src/a.ts"],
    ["\\\\files\\Users\\sam\\app \\\\files\\home$\\sam \\\\wsl$\\Debian\\home\\sam\\app", "~\\app ~ ~\\app"],
    ["//files/Users/sam/app https://example.com/Users/list", "~/app https://example.com/Users/list"],
    ["file:///c%3A/Users/Sam%20Lee/app", "file:///~/app"],
    ["/mnt/c/Users/Sam Lee/app C:/Users/Sam van der Berg/app /c/Users/Łukasz Żak/app", "~/app ~/app ~/app"],
    ["C:\\Users\\sam lee\\test C:\\Users\\Sam van der Berg\\app", "~\\test ~\\app"],
    ['"C:\\\\Users\\\\sam is missing\\n"', '"~ is missing\\n"'],
    ["//wsl.localhost/Ubuntu/home/sam/app HOMEPATH=\\Users\\sam", "~/app HOMEPATH=~"],
    ['"\\\\App\\\\Home\\\\Page" GET /v/users/42', '"\\\\App\\\\Home\\\\Page" GET /v/users/42'],
    ["file:///home/zoë/app", "file://~/app"],
    ["projects/-Users-sam-app -home-sam-app C--Users-sam-app", "projects/~ ~ ~"],
    ["projects/-Users-sam-lee-app/memory C--Users-Sam-Lee -home--mile-app", "projects/~/memory ~ ~"],
    ["都放在/home/linwei里面，千万不要删除", "都放在~里面，千万不要删除"],
    ["C:\\Users\\samにあるファイルは消さないで", "~にあるファイルは消さないで"],
    ["/Users/sam，别删 /home/张伟/app C:\\Users\\田中 太郎\\app", "~，别删 ~/app ~\\app"],
    ["/home/王小明里面的备份千万不要删除", "~里面的备份千万不要删除"],
    ["src/home/index.ts my-home-page", "src/home/index.ts my-home-page"],
  ])("%s", (text, expected) => expect(hideHomeNames(text)).toBe(expected))

  it("is idempotent", () => {
    const parts = fc.constantFrom(
      "/home/",
      "/Users/",
      "C:\\Users\\",
      "/c/users/",
      "\\\\host\\home\\",
      "-home-",
      "sam",
      " Lee",
      "é",
      ..."/\\ ~-n",
    )
    fc.assert(
      fc.property(fc.array(parts, { maxLength: 10 }), (path) => {
        const hidden = hideHomeNames(path.join(""))
        expect(hideHomeNames(hidden)).toBe(hidden)
      }),
      seeded,
    )
  })
})
