// Runs ESLint on every JavaScript file that .eslintignore does not exempt, and the TypeScript
// checker on those that are not tests. `tsc` cannot do this: it also reports the errors of every
// exempt file that a checked file imports.
import { ESLint } from "eslint";
import ts from "typescript";

const TEST_FILE = /\/src\/test\/|\.test\.[cm]?js$/;

/** @param {string[]} paths */
function checkTypes(paths) {
  const { config, error } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options, errors } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ".");
  const program = ts.createProgram(paths, options);
  return ts.sortAndDeduplicateDiagnostics([
    ...(error ? [error] : errors),
    ...paths.flatMap((path) => ts.getPreEmitDiagnostics(program, program.getSourceFile(path))),
  ]);
}

const eslint = new ESLint();
const lintResults = await eslint.lintFiles(".");
const sourcePaths = lintResults
  .map((result) => result.filePath)
  .filter((path) => !TEST_FILE.test(path));
const typeErrors = checkTypes(sourcePaths);
const errorCount = lintResults.flatMap((result) => result.messages).length + typeErrors.length;

process.stdout.write(await (await eslint.loadFormatter()).format(lintResults));
process.stdout.write(ts.formatDiagnostics(typeErrors, ts.createCompilerHost({})));
console.log(
  `Linted ${lintResults.length} files and type-checked ${sourcePaths.length}: ${errorCount} errors`
);
process.exitCode = errorCount === 0 ? 0 : 1;
