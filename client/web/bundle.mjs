// Usage: node bundle.mjs SOURCE_FOLDER TABLE.c
// Bundles the viewer, and writes its files as the C table that server/web/files.h declares.
import { writeFileSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { build } from "esbuild";

const MEDIA_TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

const [source, table] = process.argv.slice(2);
const { outputFiles } = await build({
  entryPoints: ["index.html", "icon.svg", "viewer.ts"].map((name) => resolve(source, name)),
  loader: { ".html": "copy", ".svg": "copy" },
  nodePaths: [resolve("node_modules")],
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  outdir: "bundle",
  write: false,
});

const arrays = outputFiles.map((file, index) => `static const unsigned char file_${index}[] = {${file.contents}};`);
const rows = outputFiles.map((file, index) => {
  const path = `/${basename(file.path).replace("index.html", "")}`;
  return `    {"${path}", "${MEDIA_TYPES[extname(file.path)]}", file_${index}, sizeof file_${index}},`;
});
const lines = ['#include "server/web/files.h"', ...arrays, "const WebFile web_files[] = {", ...rows, "    {0},", "};"];
writeFileSync(table, `${lines.join("\n")}\n`);
