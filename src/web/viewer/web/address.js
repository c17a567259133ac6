// The page's address. All of it is in the fragment, which survives a host's redirects: `#m=17&call=57&spoilers=0`.

/**
 * What the address asks for. Whatever follows a number is ignored, since chats take a sentence's full stop into a link.
 * `fault` is a seat, counted from 0.
 */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  /** @param {string | null} text */
  const number = (text) => (text && /^\d/.test(text) ? parseInt(text, 10) : undefined);
  // A site of an earlier release names the match's file, in the query.
  const match = fields.get("m") ?? new URLSearchParams(location.search).get("m") ?? "";
  return {
    match: number(match.replace(/^matches\/\d+\//, "")),
    call: number(fields.get("call")),
    fault: number(fields.get("fault")),
    spoilers: number(fields.get("spoilers")) !== 0,
  };
}

/** The number of the match in its tournament. */
export const { match } = readAddress();

/**
 * The fragment that opens call `n` of this match.
 * @param {number} n
 * @param {boolean} [spoilers]
 */
export function fragment(n, spoilers = true) {
  return `#${match === undefined ? "" : `m=${match}&`}call=${n}${spoilers ? "" : "&spoilers=0"}`;
}

/**
 * Makes an `a` element lead to call `n`.
 * @param {HTMLElement} link
 * @param {number} n
 */
export function leadTo(link, n) {
  link.dataset.call = String(n);
  return Object.assign(link, { href: fragment(n) });
}
