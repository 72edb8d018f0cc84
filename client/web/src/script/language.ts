// IC10 for CodeMirror: colouring and completion. What is right or wrong is for the server to say.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import type { ScriptWords } from "../net/replies";

const REGISTERS = [...Array(16).keys()].map((number) => `r${number}`).concat("sp", "ra");
const PINS = [...Array(6).keys()].map((number) => `d${number}`).concat("db");

function token(stream: StringStream): string | null {
  const isFirstWord = stream.string.slice(0, stream.pos).trim() === "";
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^(HASH|STR)\("[^"#]*"\)/)) return "string";
  stream.eatWhile(/[^\s#]/);
  const word = stream.current();
  if (isFirstWord) return word.endsWith(":") ? "labelName" : "keyword";
  if (/^(r+\d+|sp|ra|d(b|r*\d+)(:\d+)?)$/.test(word)) return "atom";
  return /^(-?[\d.]+|\$[\da-f_]+|%[01_]+)$/i.test(word) ? "number" : null;
}

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.keyword, color: "var(--accent)" },
  { tag: tags.labelName, fontWeight: "bold" },
  { tag: tags.atom, color: "var(--route)" },
  { tag: tags.number, color: "var(--caution)" },
  { tag: tags.string, color: "var(--good)" },
]);

export const ic10 = [
  StreamLanguage.define({ token, languageData: { commentTokens: { line: "#" } } }),
  syntaxHighlighting(colours),
];

/** The script's own aliases, defines and labels. */
function ownNames(source: string): Completion[] {
  const found = source.matchAll(/^[ \t]*(?:(alias|define)[ \t]+([^\s#]+)|([^\s#:]+):)/gm);
  return [...found].map(([, kind = "label", name, label]) => ({ label: name ?? label ?? "", detail: kind, boost: 2 }));
}

export function completions(words: ScriptWords): (context: CompletionContext) => CompletionResult | null {
  const instructions = Object.entries(words.instructions).map(([label, detail]) => ({ label, detail }));
  const operands = [...REGISTERS, ...PINS, ...words.fields, ...words.constants].map((label) => ({ label }));
  return (context) => {
    const line = context.state.doc.lineAt(context.pos);
    const before = line.text.slice(0, context.pos - line.from);
    const word = /[A-Za-z][\w.]*$/.exec(before)?.[0] ?? "";
    if (/#|\("[^"]*$/.test(before) || (word === "" && !context.explicit)) return null;
    const isFirstWord = before.trimStart() === word;
    const options = isFirstWord ? instructions : [...ownNames(context.state.doc.toString()), ...operands];
    return { from: context.pos - word.length, options, validFor: /^[\w.]*$/ };
  };
}
