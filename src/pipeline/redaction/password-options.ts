// Where programs take a password. Long options that say so, such as `--password`, are found by their name instead.

export interface PasswordOptions {
  /** Their names, separated by spaces. */
  readonly programs: string
  /** The options count only after a word like this, as `-p` does for `docker login` and not for `docker run`. */
  readonly after?: RegExp
  /** Words that the password follows. */
  readonly flag?: RegExp
  /** What the password is glued to, at the start of a word. */
  readonly prefix?: RegExp
  /** Which of the arguments that are not options is the password, counted from 0, or from the end if negative. */
  readonly position?: number
}

export const PASSWORD_OPTIONS: ReadonlyArray<PasswordOptions> = [
  {
    programs: "docker podman buildah skopeo nerdctl finch helm oras crane cosign regctl az oc cf ibmcloud pcf tkgi",
    after: /^login$/,
    flag: /^-p$/,
    prefix: /^-p=?/,
  },
  { programs: "az", after: /^(?:sql|postgres|mysql|mariadb)$/, flag: /^-p$/ },
  { programs: "cf", after: /^(?:auth|create-user)$/, position: 1 },
  { programs: "twine", after: /^(?:upload|register)$/, flag: /^-p$/, prefix: /^-p/ },
  { programs: "poetry uv", after: /^publish$/, flag: /^-p$/ },
  { programs: "nuget", flag: /^(?:-k|-p|setapikey)$/i },
  { programs: "gh", after: /^secret$/, flag: /^(?:-b|--body)$/, prefix: /^--body=/ },
  { programs: "vault", after: /^(?:login|unseal)$/, position: 0 },
  { programs: "mc", after: /^alias$/, position: 4 },
  // A space after `-p` makes these ask for the password, and the next word is the database.
  {
    programs:
      "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlpump mysqlsh mariadb mariadb-dump mariadb-admin",
    prefix: /^-p/,
  },
  { programs: "mysqladmin mariadb-admin", flag: /^password$/ },
  { programs: "7z 7za 7zz rar unrar", prefix: /^-h?p/ },
  { programs: "redis-cli valkey-cli keydb-cli redis-benchmark", flag: /^(?:-a|requirepass|masterauth)$/ },
  { programs: "redis-cli valkey-cli keydb-cli", after: /^auth$/i, position: -1 },
  { programs: "redis-server valkey-server", flag: /^--(?:requirepass|masterauth)$/ },
  {
    programs:
      "mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop mongofiles cqlsh cypher-shell couchbase-cli rabbitmqadmin useradd usermod psexec rdesktop ncftp ncftpput ncftpget wbinfo",
    flag: /^-p$/,
  },
  { programs: "influx", after: /^(?:setup|user)$/, flag: /^-p$/ },
  { programs: "sshpass", flag: /^-p$/, prefix: /^-p/ },
  {
    programs: "sqlcmd bcp osql isql tsql mssql-cli mosquitto_pub mosquitto_sub ipmitool zip unzip zipcloak",
    flag: /^-P$/,
    prefix: /^-P/,
  },
  { programs: "sqlplus expdp impdp sqlldr rman", prefix: /^(?:userid=)?[A-Za-z][\w$#]*\// },
  {
    programs: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapcompare ldappasswd",
    flag: /^-w$/,
    prefix: /^-w/,
  },
  { programs: "ldappasswd slappasswd", flag: /^-[as]$/ },
  { programs: "smbclient smbget smbcacls rpcclient", prefix: /^[^%]+%/ },
  { programs: "lftp", after: /^-u$/, prefix: /^[^,]+,/ },
  { programs: "http https xh", after: /^-a$/, prefix: /^[\w.@-]+:(?!\/\/|\d+(?:\/|$))/ },
  { programs: "plink pscp psftp putty", flag: /^-pw$/ },
  { programs: "ssh-keygen", flag: /^-[NP]$/ },
  { programs: "snmpget snmpwalk snmpset snmpbulkwalk", flag: /^-[AXc]$/ },
  { programs: "htpasswd", after: /^-[a-zA-Z]*b[a-zA-Z]*$/, position: -1 },
  { programs: "mosquitto_passwd", after: /^-b$/, position: 2 },
  { programs: "rabbitmqctl", after: /^(?:add_user|change_password|authenticate_user)$/, position: 1 },
  { programs: "wpa_passphrase", position: 1 },
  { programs: "openssl", flag: /^-[kK]$/, prefix: /^pass:/ },
  { programs: "openssl", after: /^passwd$/, position: -1 },
  { programs: "keytool", flag: /^-new$/ },
  { programs: "apksigner", prefix: /^pass:/ },
  { programs: "security", after: /^add-(?:generic|internet)-password$/, flag: /^-w$/ },
  { programs: "security", after: /^(?:(?:create|unlock)-keychain|import)$/, flag: /^-[pP]$/ },
  { programs: "ConvertTo-SecureString", position: 0 },
  { programs: "net", after: /^user$/, position: 1 },
  { programs: "schtasks signtool", flag: /^\/r?p$/i },
  { programs: "cmdkey xfreerdp wfreerdp", prefix: /^\/(?:p|pass):/i },
]
