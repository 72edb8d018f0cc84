// Adding a user, and the link that lets them in.
import { ROLES, type Status } from "../net/replies";
import type { Context } from "../ui/context";
import { element, form, setText } from "../ui/dom";
import { sentenceCase } from "../ui/format";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

const isLoopback = (address: string): boolean => LOOPBACK.test(new URL(address).hostname);

export function invitationForm({ link }: Context): HTMLElement[] {
  const name = element("input", { required: true, autocomplete: "off", placeholder: "Name", "aria-label": "Name" });
  const options = ROLES.map((role) => new Option(sentenceCase(role), role, false, role === "player"));
  const role = element("select", { "aria-label": "Role" }, ...options);
  const problem = element("p.problem", { role: "alert" });
  // A token is told only once, so each link stays until the page closes.
  const links = element("div.invitations");

  const invite = async () => {
    const user = name.value.trim();
    const { viewer } = await link.call<Status>("status");
    const token = await link.call<string>("add_user", user, role.value);
    // A server that knows no address but loopback may yet be reached at this page's.
    const address = viewer && !isLoopback(viewer) ? viewer : new URL(".", location.href).href;
    const box = element("input", { readonly: true, "aria-label": `Link for ${user}`, onfocus: () => box.select() });
    box.value = `${address}#token=${token}`;
    const reach = isLoopback(address) ? " It works only on this machine, as the server has no --public-url." : "";
    links.prepend(element("p", {}, `Give ${user} this link, which cannot be shown again.${reach}`), box);
    name.value = "";
    box.focus();
  };
  const submit = () => {
    setText(problem, "");
    invite().catch(({ message }: Error) => setText(problem, message));
  };
  return [form("form.inline", submit, name, role, element("button.plain", {}, "Invite")), problem, links];
}
