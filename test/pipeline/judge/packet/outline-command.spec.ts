import { expect, it } from "vitest"
import { hidesStatus, outlineCommand } from "../../../../src/pipeline/judge/packet/outline-command.ts"

it.each([
  "go test ./cmd/x -run TestFoo",
  "git push --force origin main",
  "git add -A",
  "git checkout -- src/a.ts",
  "git switch -c topic origin/main",
  "npm install left-pad@1.3.0",
  "npm run test:e2e -- test/a.spec.ts",
  "python3 scripts/gen.py",
  "python -m pytest tests/a.py::test_b -k 'tax and not slow'",
  "rm -rf build",
  "gh pr merge 12 --squash",
  "cargo test -p shop totals",
  "gradlew :app:test --tests CartTest",
  "bundle exec rspec spec/cart_spec.rb:12",
  "mvn test -Dtest=CartTest",
])("keeps what %s acted on", (command) => {
  expect(outlineCommand(command).text).toBe(command)
})

it.each([
  ["sed -i 's/a/b/' /work/shop/src/a.ts", "sed -i src/a.ts"],
  ["sed -n 1,9p src/a.ts | head -3", "sed a.ts"],
  ["uv run --with pyyaml pytest test/a.py -v", "uv run pytest test/a.py"],
  ["curl -s 'https://me:pw@api.example.test/v1/a.json?k=1'", "curl -s api.example.test"],
  ["HUSKY=0 git commit -m wip a.ts", "HUSKY=… git commit -m … a.ts"],
  ['git push --force "$REMOTE"', "git push --force …"],
  ["git -C a status && git push", "git status; git push"],
  ["pytest --pin 1234 tests/a.py", "pytest --pin tests/a.py …"],
  ["cargo test --release parses_dates", "cargo test --release parses_dates"],
  ["git add a b c d", "git add a b c …"],
])("outlines %s", (command, text) => {
  expect(outlineCommand(command, "bash", "/work/shop").text).toBe(text)
})

it.each([
  "mysql -u root -pswordfish shop",
  "mysql -p swordfish",
  "htpasswd -b f user swordfish",
  "vault login swordfish",
  "npm config set key swordfish",
  "npm publish --otp swordfish",
  "gh secret set N swordfish",
  "redis-cli AUTH swordfish",
  "redis-cli auth swordfish",
  "echo swordfish | docker login -u me --password-stdin",
  "sshpass -p swordfish ssh host",
  "sudo env A=swordfish zorp connect swordfish",
  "git config user.pin swordfish",
  "git commit -am swordfish",
  "git log -S swordfish",
  "git push me:swordfish@host:repo",
  "grep -e swordfish a.ts",
  "make deploy PIN=swordfish",
  "node -e swordfish",
  "python3 login.py swordfish",
  "npm run seed swordfish",
  "curl example.com/swordfish.json -H 'X: swordfish' -d swordfish",
  "gh api repos/a/b/swordfish.md",
  "playwright test --user bob swordfish",
  "pytest --pin swordfish",
  "go test ./... --pin swordfish",
  "zorp put abc/swordfish+Q",
])("keeps back the bare word in %s", (command) => {
  expect(outlineCommand(command).text).not.toMatch(/\bsword|fish/)
})

it("reads PowerShell as PowerShell", () => {
  const outline = (command) => outlineCommand(command, "powershell", "C:\\shop")
  expect(outline("Remove-Item -Recurse C:\\shop\\bin; dotnet test .\\A.csproj | Select-Object -Last 5")).toEqual({
    text: "remove-item -Recurse bin; dotnet test ./A.csproj",
    isCheck: true,
    isReadOnly: false,
  })
  expect(outline("gc src\\a.cs")).toMatchObject({ text: "get-content a.cs", isReadOnly: true })
})

it("knows when an exit code is not the work's", () => {
  expect(["cd a && tsc", "cd a; tsc", "tsc | tail", "tsc || true"].map((each) => hidesStatus(each))).toEqual([
    false,
    false,
    true,
    true,
  ])
})
