// A text that can be enlarged and copied, such as a file or standard error.

import { button, fill, find, make, part } from "#viewer/dom.js";

/**
 * A heading with the two buttons, and the text.
 * @param {string} title
 * @param {string} text
 * @param {string} [kind] A class for the text; a `file` is not wrapped.
 */
export function readable(title, text, kind = "") {
  const enlarge = () => {
    const large = make(`pre.${kind}`, text);
    fill(part("reader-title"), title);
    fill(part("reader-tools"), copier(large));
    fill(part("reader-body"), large);
    find("reader", HTMLDialogElement).showModal();
  };
  const small = make(`pre.${kind}`, text);
  return [make("div.heading", make("h3", title), copier(small), button("small.enlarge", enlarge, "Enlarge")), small];
}

/** @param {HTMLElement} source */
function copier(source) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      fill(control, "Copied");
    } catch {
      // A page that is served without TLS has no `navigator.clipboard`.
      getSelection()?.selectAllChildren(source);
      fill(control, document.execCommand("copy") ? "Copied" : "Selected");
    }
  };
  const control = button("small.copy", copy, "Copy");
  return control;
}
