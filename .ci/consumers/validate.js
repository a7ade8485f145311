const { readFileSync } = require("fs");
const { validateBytes } = require("gltf-validator");

for (const path of process.argv.slice(2)) {
  validateBytes(new Uint8Array(readFileSync(path))).then(({ issues, info }) => {
    console.log(`${path}: ${info.totalTriangleCount} triangles, ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
    if (issues.numErrors + issues.numWarnings > 0) {
      console.error(issues.messages);
      process.exitCode = 1;
    }
  });
}
