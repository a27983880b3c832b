// Fails unless AsyncAPI's own parser accepts the given file without an error or a warning.
const { Parser, fromFile, DiagnosticSeverity } = require("@asyncapi/parser");

fromFile(new Parser(), process.argv[2]).parse().then(({ document, diagnostics }) => {
  const faults = diagnostics.filter((d) => d.severity <= DiagnosticSeverity.Warning);
  for (const fault of faults) {
    console.error(`${fault.path.join("/")}: ${fault.message}`);
  }
  process.exitCode = document && faults.length === 0 ? 0 : 1;
});
