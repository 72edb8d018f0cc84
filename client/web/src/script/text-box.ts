// The box in which a script is typed. CodeMirror is as large as the rest of the viewer, so this file is fetched when
// it is first needed. It imports only types from the rest, or the bundler would split a third file off the page.
import { acceptCompletion, autocompletion, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { type Diagnostic, linter, lintGutter } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import type { Finding, ScriptReport, ScriptWords } from "../net/replies";
import { completions, ic10 } from "./language";

export interface TextBoxListener {
  changed(): void;
  /** Undefined if the server could not be asked. */
  check(text: string): Promise<ScriptReport | undefined>;
}

const CHECK_DELAY_MS = 400;

const theme = EditorView.theme({
  "&": { height: "100%", borderRadius: "6px", background: "var(--raised)" },
  "&.cm-focused": { outline: "2px solid var(--accent)" },
  ".cm-scroller": { font: "var(--code-font)", scrollbarWidth: "thin" },
  ".cm-content": { caretColor: "var(--text)" },
  ".cm-gutters": { border: "none", borderRadius: "6px", background: "var(--raised)", color: "var(--muted)" },
  ".cm-activeLine": { background: "var(--wash)" },
  // CodeMirror's own marks are images in data: addresses, which the content security policy refuses.
  ".cm-lintRange": { backgroundImage: "none", textDecoration: "underline wavy var(--caution)" },
  ".cm-lintRange-error": { textDecorationColor: "var(--danger)" },
  ".cm-gutter-lint": { width: "14px" },
  ".cm-lint-marker": { content: "none", width: "8px", height: "8px", margin: "3px 2px", borderRadius: "50%" },
  ".cm-lint-marker-warning": { background: "var(--caution)" },
  ".cm-lint-marker-error": { background: "var(--danger)" },
  ".cm-tooltip": { maxWidth: "300px", border: "1px solid var(--line)", background: "var(--panel)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { font: "var(--code-font)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent)", color: "var(--on-accent)" },
});

// Enter always ends the line: in a language of short words, it would often take a completion that was not wanted.
const keys = keymap.of([
  { key: "Tab", run: (view) => acceptCompletion(view) || indentMore(view), shift: indentLess },
  ...completionKeymap.filter(({ key }) => key !== "Enter"),
  ...defaultKeymap,
  ...historyKeymap,
]);

const lineOf = (text: Text, line: number) => text.line(Math.min(text.lines, line + 1));

function diagnostics(text: Text, report: ScriptReport | undefined): Diagnostic[] {
  const mark = (finding: Finding, severity: Diagnostic["severity"]): Diagnostic => {
    const { from, to } = lineOf(text, finding.line);
    return { from, to, severity, message: finding.text };
  };
  const warnings = report?.warnings.map((warning) => mark(warning, "warning")) ?? [];
  return report?.error ? [mark(report.error, "error"), ...warnings] : warnings;
}

export class TextBox {
  private readonly view: EditorView;

  constructor(host: HTMLElement, text: string, words: ScriptWords, listener: TextBoxListener) {
    // The content security policy allows no <style>. In a shadow root, CodeMirror adopts a style sheet in its place.
    const root = host.attachShadow({ mode: "open" });
    const check = async ({ state }: EditorView) => diagnostics(state.doc, await listener.check(state.doc.toString()));
    const extensions = [
      lintGutter(),
      lineNumbers({ formatNumber: (line) => String(line - 1) }),
      highlightActiveLine(),
      EditorView.lineWrapping,
      history(),
      ic10,
      autocompletion({ override: [completions(words)], defaultKeymap: false, icons: false }),
      linter(check, { delay: CHECK_DELAY_MS }),
      keys,
      theme,
      EditorView.contentAttributes.of({ "aria-label": "Script text" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && listener.changed()),
    ];
    this.view = new EditorView({ doc: text, extensions, root, parent: root });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Undo brings back the text before. */
  replace(text: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
  }

  /** `line` counts from 0. */
  focus(line?: number): void {
    if (line !== undefined)
      this.view.dispatch({ selection: { anchor: lineOf(this.view.state.doc, line).to }, scrollIntoView: true });
    this.view.focus();
  }

  dispose(): void {
    this.view.destroy();
  }
}
