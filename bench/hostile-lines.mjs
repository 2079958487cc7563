const repeated =
  (unit, start = "", end = "") =>
  (size) =>
    start + unit.repeat(Math.ceil(size / unit.length)) + end

const keyEdge = (which) => `-----${which} PRIVATE ${"KEY"}-----`

/**
 * Lines of about `size` characters on which a careless pattern backtracks or overflows the regex stack.
 * @type {Record<string, (size: number) => string>}
 */
export const hostileLines = {
  "one word before an at sign": repeated("a", "", "@"),
  "endless domain": repeated("a.", "a@"),
  "at signs": repeated("a@"),
  "endless digits in a domain": repeated("1", "a", "@1.example.com"),
  "endless token": repeated("a", "ghp_"),
  "token prefixes": repeated("sk-"),
  "JWT prefixes": repeated("eyJ-"),
  "key headers": repeated(keyEdge("BEGIN")),
  "endless key": repeated("A", keyEdge("BEGIN")),
  "gaps in a key": repeated(`${keyEdge("BEGIN")}${" 1:+ ".repeat(20)}!`),
  "key footers": repeated(`${"A".repeat(200)}${" ".repeat(30)}!${keyEdge("END")}`),
  "spaced key tails": repeated(`${`${"A".repeat(20)}    `.repeat(40)}!${keyEdge("END")}`),
  "endless bearer": repeated("a1", "Bearer "),
  "URL schemes": repeated("a://b:"),
  "endless URL user": repeated("1:", "a://", "@"),
  "user flags": repeated(" -u a"),
  "mysql commands": repeated("mysql "),
  "login commands": repeated("docker login -u "),
  "quotes after programs": repeated(`zip "'\\"`),
  "piped words": repeated("echo a|", "", "--password-stdin"),
  "provider prefixes": repeated("sgp_-SG.EAAA1"),
  "password sentences": repeated("password for a is "),
  "quotes after passwords": repeated("密码是「"),
  "words before a password": repeated("a1", " ", " as the password"),
  "semicolons in a value": repeated("a;", "PASSWORD="),
  "unspaced addresses": repeated("张@张."),
  "unspaced home name": repeated("张", "/home/"),
  "secret names": repeated("token"),
  "names near values": repeated("token is aaaaaaaa/"),
  "long gaps after names": repeated(`token${"', :-".repeat(10)}`),
  "chained assignments": repeated("key="),
  "chained references": repeated("token=$A/"),
  "unclosed quote": repeated("a ", 'password="'),
  backslashes: repeated("\\", 'password="a'),
  spaces: repeated(" ", "password"),
  "home paths": repeated("/home/"),
  "endless home name": repeated("a ", "C:\\Users\\"),
}
