import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';

// Inferring the types of every file takes most of the time of a build, and an install from Git waits for it. So this
// writes only the declarations that those of the package's entry lead to. `npm run lint` checks the types.
const ENTRY = 'src/index.ts';
const { config } = ts.readConfigFile('tsconfig.json', (path) => ts.sys.readFile(path)) as {
  config: { compilerOptions: unknown };
};
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, process.cwd());
const emitting = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
const program = ts.createProgram([ENTRY], { ...options, ...emitting });

const reached = new Set([ENTRY]);
for (const file of reached) {
  const { diagnostics } = program.emit(program.getSourceFile(file), (path, text) => {
    ts.sys.writeFile(path, text);
    for (const { fileName } of ts.preProcessFile(text).importedFiles) {
      const module = join(dirname(file), fileName);
      const source = [`${module}.ts`, join(module, 'index.ts')].find((name) => existsSync(name));
      if (fileName.startsWith('.') && source) reached.add(source);
    }
  });
  for (const { messageText } of diagnostics) {
    console.error(`${file}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`);
    process.exitCode = 1;
  }
}
