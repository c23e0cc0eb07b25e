import { runProgram } from "./program.js"
import { endWithReader } from "./terminal.js"

endWithReader()

// No command that prints a result calls process.exit, which would cut piped output short.
void runProgram(process.argv.slice(2))
