// The vocabulary of sentences that state a password. Each list is the source of a pattern, matched in any letter case.

const anyOf = (...lists: ReadonlyArray<string>): string => lists.join("|")

export const ENGLISH_NAME = "pass(?:word|wd|phrase|code)s?"

/** Short words with other meanings too. They count only whole, and never before a plain word. */
export const SHORT_NAME = "pwd?|pass|pin|mdp|clave|parola"

export const OTHER_NAME = anyOf(
  "passwort|kennwort|wachtwoord|lösenord(?:et)?|passord(?:et)?|adgangskoden?|kodeord(?:et)?|lykilorð(?:ið)?|salasana(?:ni|si)?|parool|slaptažodis",
  "mot de passe|contrase[ñn]a|contrasenya|senha|palavra-passe|parolă|has[łl]o|heslo|geslo|lozinka|jelsz(?:ó|av[ae]m?|a)|şifre(?:si|miz|niz|m)?|parolas[ıi]|parolam",
  "kata sandi(?:nya|ku)?|kata laluan|mật khẩu|nenosiri|парол[ьяаеі]м?|лозинка|κωδικ[όο]ς?(?: πρόσβασης)?",
  "סיסמ[הא]|كلمة (?:ال)?(?:مرور|سر)|رمز عبور|گذرواژه|पासवर्ड|পাসওয়ার্ড|รหัสผ่าน",
  "密[码碼]|口令|パスワード|暗証番号|비밀번호|패스워드|비번|암호",
)

/** Words that stand between the name and its value. */
export const LINK = anyOf(
  "is|are|was|to|as|be|becomes",
  "ist|lautet|war|auf|est|c'est|sera|es|era|é|è|e|este|és|är|er|on|je|jest|adalah|là|ni|para|a|en|naar|na",
  "это|на|будет|был|це|είναι|היא|هي|هو|है",
)
export const UNSPACED_LINK = "是|为|為|成|は|を|が|는|은|를|을|가|คือ"
export const FILLER =
  "now|still|just|simply|currently|always|actually|(?:re)?set to|changed to|jetzt|nun|maintenant|ahora|agora|теперь"
export const PREPOSITION = "for|of|on|to|in|at|I|we|you|here|there|has|should|will|would|must"

/** What is said of a password, or follows its name in code. The endings take in most participles and adjectives. */
export const NOT_A_PASSWORD = new RegExp(
  `^(?:${anyOf(
    "[a-z-]{2,}(?:ed|ing|ble|ly|ive|ous|ful|less|ary|ory|ional|ical|ient|tion|sion|ment|ness|ity|where)|(?:un|non-?|re-|auto-)[a-z-]+",
    "wrong|right|correct|incorrect|valid|invalid|empty|blank|null|none|nil|true|false|weak|strong|short|long|longer|shorter|old|new",
    "bad|good|fine|okay|safe|unsafe|secure|insecure|same|different|present|absent|gone|lost|stale|current|fresh|ready|done|there|here",
    "set|reset|sent|kept|read|shown|known|given|hidden|taken|chosen|written|forgotten|stolen|broken|seen|found|built|held|left|made",
    "this|that|these|those|what|which|whatever|mine|yours|ours|theirs|also|again|still|never|always|only|just|too|very|not|now|then|below|above",
    "plain|plaintext|cleartext|clear|text|string|number|random|static|dynamic|public|private|simple|complex|easy|hard|common|default|unique",
    "case-sensitive|important|irrelevant|redundant|enough|equal|similar|numeric|alphanumeric|constant|local|global|shared|open|out|off|over|back",
    "fields?|inputs?|forms?|pairs?|hash|hashes|prompts?|auth|login|page|flow|file|policy|checks?|values?|manager|length|strength|rules?|change",
    "return|raise|pass|break|continue|else|end|and|but|for|from|with|when|instead|first|next|later|today|please|work|works|match|log|logs|disk",
  )})$`,
  "i",
)

/** Terms, measures, file names, addresses and code that have a password's mix of characters. */
export const TECHNICAL = new RegExp(
  anyOf(
    String.raw`^(?:sha-?\d|md5|[bs]crypt|argon2|pbkdf2|base-?\d\d|utf-?\d|aes-?\d|rsa-?\d|scram|hmac|oauth|auth0|zxcvbn|pkcs|x\.?509|ed25519|i18n|1password|v\d+(?:\.|$))`,
    String.raw`^[<>~≥]?[\d.,/+–-]+(?:-?(?:char|digit|byte|bit|day|hour|min|sec|word|letter|symbol)[a-z-]*|[mµn]?s|[kmg]b|px|%|\+)$`,
    String.raw`\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|php|sh|md|txt|json|ya?ml|toml|env|html?|conf|ini|sql|xml)(?::[\d:-]+)?$|:\/\/`,
    String.raw`^[!&*@]?[A-Za-z_$][A-Za-z_$.]*\d{0,3}(?:\((?!\d{4})|[[<]|::|->|\?\.|=.)|^[A-Za-z_$]+(?:\.[A-Za-z_$]+)+$|^[-[({<\\]|^[&*][A-Za-z_.]+$|^@[A-Za-z./_-]+$`,
  ),
  "i",
)
