// A text that can be enlarged and copied, such as a file or standard error.

import { button, byId, fill, make, typedById } from "#viewer/dom.js";

/**
 * A heading with the two buttons, and the text.
 * @param {string} title
 * @param {string} text
 * @param {string} [kind] A class for the text; a `file` is not wrapped.
 */
export function copyableText(title, text, kind = "") {
  function enlarge() {
    const large = make(`pre.${kind}`, text);
    fill(byId("reader-title"), title);
    fill(byId("reader-tools"), copyButton(large));
    fill(byId("reader-body"), large);
    typedById("reader", HTMLDialogElement).showModal();
  }
  const small = make(`pre.${kind}`, text);
  return [
    make(
      "div.heading",
      make("h3", title),
      copyButton(small),
      button("small.enlarge", enlarge, "Enlarge"),
    ),
    small,
  ];
}

/** @param {HTMLElement} source */
function copyButton(source) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      fill(control, "Copied");
    } catch {
      // A page that is served without TLS has no `navigator.clipboard`.
      getSelection()?.selectAllChildren(source);
      fill(control, document.execCommand("copy") ? "Copied" : "Selected");
    }
  }
  const control = button("small.copy", copy, "Copy");
  return control;
}
