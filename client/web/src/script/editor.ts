// Writing a housing's script, and loading it. Nothing that would lose work is done without a question.
import type { Finding, Script, ScriptReport, ScriptWords } from "../net/replies";
import type { Context } from "../ui/context";
import { element, fill, setText, singleClickButton } from "../ui/dom";
import { counted } from "../ui/format";
import type { Draft, KeptDraft } from "./drafts";
import { readScript } from "./file";
import type { TextBox } from "./text-box";

const CHANGED_MEANWHILE = "Someone has loaded another script since you began. It is shown below.";

const withPlainLineEnds = (text: string): string => text.replace(/\r\n?/g, "\n");

export class ScriptEditor {
  readonly element = element("div.script-editor");
  private readonly problem = element("p.problem", { role: "alert" });
  private readonly findings = element("ul.findings");
  private readonly question = element("div.question", { role: "alert" });
  private readonly meanwhile = element("p.caution");
  private readonly file = element("input", { type: "file", hidden: true, onchange: () => this.openFile() });
  private readonly actions = element(
    "div.actions",
    {},
    singleClickButton("button.primary", "Load script", () => this.attempt(() => this.review())),
    element("button.plain", { type: "button", onclick: () => this.file.click() }, "Open a file…"),
    singleClickButton("button.plain", "Cancel", () => this.cancel()),
    this.file,
  );
  private box: TextBox | undefined;
  private isDisposed = false;

  constructor(
    private readonly context: Context,
    private readonly housing: string,
    private readonly draft: Draft,
    private readonly kept: KeptDraft,
    private readonly closed: () => void,
  ) {}

  /** Fails while the server is down. */
  async open(takesFocus: boolean): Promise<void> {
    // In this order, because a browser never tries a failed import again.
    const words = await this.context.link.call<ScriptWords>("script_words");
    const { TextBox } = await import("./text-box");
    if (this.isDisposed) return;
    const host = element("div.text-box");
    this.box = new TextBox(host, this.draft.text, words, {
      changed: () => this.textChanged(),
      check: (text) => this.check(text).catch(() => undefined),
    });
    fill(this.element, host, this.findings, this.problem, this.question, this.actions, this.meanwhile);
    if (takesFocus) this.box.focus();
  }

  /** Call with the script that the housing holds now. True if that is not the one that the draft began from. */
  isOutdatedBy(source: string): boolean {
    const isOutdated = source !== this.draft.base;
    setText(this.meanwhile, isOutdated ? CHANGED_MEANWHILE : "");
    return isOutdated;
  }

  dispose(): void {
    this.isDisposed = true;
    this.box?.dispose();
  }

  private get isChanged(): boolean {
    return withPlainLineEnds(this.draft.text) !== withPlainLineEnds(this.draft.base);
  }

  private textChanged(): void {
    this.draft.text = this.box?.text ?? "";
    this.kept.set(this.isChanged ? this.draft : undefined);
    setText(this.problem, "");
    this.withdrawQuestion();
  }

  /** A failure stays beside the text that it is about. */
  private async attempt(action: () => Promise<void>): Promise<void> {
    setText(this.problem, "");
    try {
      await action();
    } catch (error) {
      setText(this.problem, (error as Error).message);
      this.problem.scrollIntoView({ block: "nearest" });
    }
  }

  private async check(text: string): Promise<ScriptReport> {
    const report = await this.context.link.call<ScriptReport>("check_script", text);
    const item = ({ line, text }: Finding, selector: `li.${string}`) =>
      element<"li">(selector, {}, element("button", { type: "button", onclick: () => this.box?.focus(line) }, text));
    const error = report.error ? item(report.error, "li.alarming") : undefined;
    fill(this.findings, error, ...report.warnings.map((warning) => item(warning, "li.warning")));
    return report;
  }

  private async review(): Promise<void> {
    const { text, base } = this.draft;
    const [report, script] = await Promise.all([
      this.check(text),
      this.context.link.call<Script>("inspect", this.housing),
    ]);
    if (text !== this.draft.text) return; // the user has gone on typing
    if (report.error) {
      this.box?.focus(report.error.line);
      throw new Error("It does not load, so the old script runs on.");
    }
    const running = script.source ?? "";
    const hasCode = (source: string) => /^\s*[^\s#]/m.test(source);
    const concerns = [
      report.warnings.length > 0 && `This script has ${counted(report.warnings.length, "warning")}.`,
      !hasCode(text) && hasCode(running) && "This script is empty, so it would wipe the chip.",
      running !== base && "This would replace the script that someone else has loaded.",
    ].filter(Boolean);
    const load = () => this.attempt(() => this.load(text, running));
    if (concerns.length === 0) await load();
    else this.ask(`${concerns.join(" ")} Load it?`, "Load anyway", load);
  }

  /** The server refuses if the housing no longer holds `replaced`, so no script is overwritten unseen. */
  private async load(text: string, replaced: string): Promise<void> {
    await this.context.link.command("program", this.housing, text, replaced);
    this.draft.base = text;
    if (this.isChanged) this.kept.set(this.draft);
    else this.close();
  }

  private cancel(): void {
    if (this.isChanged) this.ask("Discard your changes?", "Discard", () => this.close());
    else this.close();
  }

  private close(): void {
    this.kept.set(undefined);
    this.closed();
  }

  private ask(text: string, answer: string, agreed: () => unknown): void {
    const decline = singleClickButton("button.primary", "Keep editing", () => {
      this.withdrawQuestion();
      this.box?.focus();
    });
    const agree = singleClickButton("button.plain", answer, () => {
      this.withdrawQuestion();
      agreed();
    });
    fill(this.question, element("p", {}, text), element("div.actions", {}, decline, agree));
    this.actions.hidden = true;
    decline.focus();
  }

  private withdrawQuestion(): void {
    fill(this.question);
    this.actions.hidden = false;
  }

  private async openFile(): Promise<void> {
    const file = this.file.files?.[0];
    if (file) await this.attempt(async () => this.box?.replace(await readScript(file)));
    this.file.value = "";
  }
}
