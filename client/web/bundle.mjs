// Usage: node bundle.mjs SOURCE_FOLDER TABLE.c NOTICES.txt
// Bundles the viewer, and writes its files as the C table that server/web/files.h declares. The licences of the packages
// in the bundle are one of those files, and are also written to NOTICES.txt.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { build } from "esbuild";

const MEDIA_TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

function licenceOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
  return `==== ${name} ${version} ====\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return ["The viewer of atmosd contains these packages.\n", ...[...folders].map(licenceOf).sort()].join("\n");
}

const [source, table, notices] = process.argv.slice(2);
const { outputFiles, metafile } = await build({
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
  metafile: true,
});

const licences = licencesOf(Object.keys(metafile.inputs));
writeFileSync(notices, licences);
outputFiles.push({ path: "licences.txt", contents: new TextEncoder().encode(licences) });

const arrays = outputFiles.map((file, index) => `static const unsigned char file_${index}[] = {${file.contents}};`);
const rows = outputFiles.map((file, index) => {
  const path = `/${basename(file.path).replace("index.html", "")}`;
  return `    {"${path}", "${MEDIA_TYPES[extname(file.path)]}", file_${index}, sizeof file_${index}},`;
});
const lines = ['#include "server/web/files.h"', ...arrays, "const WebFile web_files[] = {", ...rows, "    {0},", "};"];
writeFileSync(table, `${lines.join("\n")}\n`);
