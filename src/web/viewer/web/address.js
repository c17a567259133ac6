// The page's address. All of it is in the fragment, which survives a host's redirects:
// `#m=17&call=57&spoilers=0`.

/**
 * What the address asks for. Whatever follows a number is ignored, since chats take a sentence's
 * full stop into a link. `fault` is a seat, counted from 0.
 */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return {
    match: leadingNumber(fields.get("m")),
    call: leadingNumber(fields.get("call")),
    fault: leadingNumber(fields.get("fault")),
    spoilers: leadingNumber(fields.get("spoilers")) !== 0,
  };
}

/**
 * The number that `text` begins with, if it begins with one.
 * @param {string | null} text
 */
function leadingNumber(text) {
  return text && /^\d/.test(text) ? parseInt(text, 10) : undefined;
}

/** The number of the match in its tournament. */
export const { match } = readAddress();

/**
 * The fragment that opens call `n` of this match.
 * @param {number} n
 * @param {boolean} [spoilers]
 */
export function fragment(n, spoilers = true) {
  const matchField = match === undefined ? "" : `m=${match}&`;
  const spoilersField = spoilers ? "" : "&spoilers=0";
  return `#${matchField}call=${n}${spoilersField}`;
}

/**
 * Makes an `a` element lead to call `n`.
 * @param {HTMLElement} link
 * @param {number} n
 */
export function linkToCall(link, n) {
  link.dataset.call = String(n);
  return Object.assign(link, { href: fragment(n) });
}
