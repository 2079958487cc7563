import "../require-node.ts"

// Node reads and compiles the whole of a script before it runs any, and for every command together that takes longer
// than `show` does. So the commands that people wait on are built apart, and this loads only the script that is needed.
const [command] = process.argv.slice(2)

if (command === "slash") void import("../slash/slash-main.ts")
else if (command === "show" || command === "answer") void import("./one-finding-main.ts")
else void import("./commands-main.ts")
