// Sorts and searches tables, and filters the lists of matches. It is no module, since those cannot load from file://.
{
  /** A bot's index in `bots`, its place, and 1 if it had a fault. @typedef {[number, number, number]} Seat */
  /** Number, index in `maps`, rounds, and a bit for each of REMARKS. @typedef {[number, number, number, number, ...Seat[]]} Match */
  /** What matches.js holds. @typedef {{bots: string[], maps: string[], matches: Match[]}} AllMatches */

  const REMARKS = ["tie-break", "replay lost", "second attempt"];
  const AT_A_TIME = 250;
  const { compare } = new Intl.Collator(undefined, { numeric: true });

  /** @type {Promise<AllMatches> | undefined} */
  let loading;
  let shown = AT_A_TIME;

  const finder = () => /** @type {HTMLFormElement | null} */ (document.getElementById("finder"));
  const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const seats = (/** @type {Match} */ match) => /** @type {Seat[]} */ (match.slice(4));
  const plain = (/** @type {string} */ text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  /** Keeps a live contest from replacing what the visitor has arranged. */
  const hold = () => document.querySelector("main")?.classList.add("held");

  /** @param {string} tag @param {object} properties @param {(Node | string)[]} children */
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  function sort(/** @type {HTMLElement} */ button) {
    const heading = /** @type {HTMLTableCellElement} */ (button.parentElement);
    const table = /** @type {HTMLTableElement} */ (heading.closest("table"));
    const was = heading.getAttribute("aria-sort");
    const isDown = was ? was === "ascending" : "down" in button.dataset;
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", isDown ? "descending" : "ascending");
    if (table.id === "matches") return listMatches();
    const isNumber = heading.classList.contains("number");
    const key = (/** @type {HTMLTableRowElement} */ row) => row.cells[heading.cellIndex].dataset.key ?? row.cells[heading.cellIndex].innerText;
    const keyed = [...table.tBodies[0].rows].map((row) => ({ row, key: key(row) }));
    keyed.sort((a, b) => (isDown ? -1 : 1) * (isNumber ? parseFloat(a.key) - parseFloat(b.key) : compare(a.key, b.key)));
    table.tBodies[0].append(...keyed.map(({ row }) => row));
  }

  function search(/** @type {HTMLInputElement} */ input) {
    const wanted = plain(input.value.trim());
    for (const cell of byId(input.dataset.searches ?? "").querySelectorAll("tbody .name")) {
      /** @type {HTMLElement} */ (cell.parentElement).hidden = !plain(cell.textContent ?? "").includes(wanted);
    }
  }

  /** Loads all the matches, and gives the form its choices. */
  async function allMatches(/** @type {HTMLFormElement} */ form) {
    hold();
    loading ??= new Promise((resolve, reject) => {
      const onload = () => resolve(Reflect.get(window, "scriptbotMatches"));
      document.head.append(make("script", { src: "matches.js", onload, onerror: reject }));
    });
    const all = await loading;
    for (const select of form.querySelectorAll("select")) {
      const names = (select.name === "map" ? all.maps : all.bots).filter((name) => select.name === "map" || name !== form.dataset.bot);
      if (select.length === 1) select.append(...names.sort(compare).map((name) => new Option(name, name)));
    }
    return all;
  }

  /** Whether `match` ended as `result` says: for `own`, or for anybody if that is undefined. */
  function endedAs(/** @type {Match} */ match, /** @type {Seat | undefined} */ own, /** @type {string | null} */ result) {
    const firsts = seats(match).filter((seat) => seat[1] === 1).length;
    const fits = (/** @type {Seat} */ [, place, faults]) =>
      ({ won: place === 1 && firsts === 1, tied: place === 1 && firsts > 1, lost: place > 1, fault: faults > 0 })[result ?? ""] ?? true;
    return own ? fits(own) : seats(match).some(fits);
  }

  /** @param {Match} match @param {AllMatches} all @param {number} own @param {boolean} hasReplay */
  function row(match, all, own, hasReplay) {
    const [number, map, rounds, flags] = match;
    const watch = `viewer.html#m=${number}`;
    const replay = { className: "wide", href: `matches/${Math.floor(number / 1000)}/${number}.jsonl`, download: "" };
    const remarks = REMARKS.filter((_, bit) => flags & (1 << bit)).flatMap((remark) => [" ", make("small", {}, remark)]);
    const order = [...seats(match).entries()].sort(([, a], [, b]) => a[1] - b[1]);
    const items = order.map(([seat, [bot, place, faults]]) => {
      const item = make("li", { className: bot === own ? "own" : "" }, make("i", { className: `p${place}` }, `${place}`), make("span", {}, all.bots[bot]));
      if (faults) item.append(make("a", { className: "bad", href: `${watch}&fault=${seat}` }, make("small", {}, "fault")));
      return item;
    });
    const links = make("td", {}, make("a", { className: "chip", href: watch }, `▶ ${number}`));
    if (hasReplay) links.append(" ", make("a", replay, make("small", {}, "replay")));
    const cells = [make("td", {}, all.maps[map], ...remarks), make("td", { className: "number wide" }, `${rounds}`)];
    return make("tr", {}, links, ...cells, make("td", {}, make("ol", {}, ...items)));
  }

  /** Lists the matches that the address asks for. */
  async function listMatches() {
    const form = finder();
    const all = form && (await allMatches(form).catch(() => void (byId("found").textContent = "The file matches.js cannot be loaded.")));
    if (!form || !all) return;
    const asked = new URLSearchParams(location.hash.slice(1));
    for (const select of form.querySelectorAll("select")) select.value = asked.get(select.name) ?? "";
    const names = [form.dataset.bot ?? asked.get("bot"), asked.get("rival")];
    const [own, rival] = names.map((name) => all.bots.indexOf(name ?? ""));
    const seatOf = (/** @type {Match} */ match, /** @type {number} */ bot) => seats(match).find((seat) => seat[0] === bot);
    const found = all.matches.filter(
      (match) =>
        [own, rival].every((bot, at) => !names[at] || seatOf(match, bot)) &&
        (!asked.get("map") || all.maps[match[1]] === asked.get("map")) &&
        endedAs(match, seatOf(match, own), asked.get("result")),
    );
    const heading = /** @type {HTMLTableCellElement | null} */ (document.querySelector("#matches [aria-sort]"));
    const trouble = (/** @type {Match} */ match) => {
      const [, place, faults] = seatOf(match, own) ?? [0, 0, 0];
      return (faults ? 10 : 0) + place;
    };
    /** @type {((a: Match, b: Match) => number)[]} */
    const orders = [(a, b) => a[0] - b[0], (a, b) => compare(all.maps[a[1]], all.maps[b[1]]), (a, b) => a[2] - b[2]];
    const way = heading?.getAttribute("aria-sort") === "descending" ? -1 : 1;
    if (heading) found.sort((a, b) => way * orders[heading.cellIndex](a, b));
    else if (form.dataset.bot) found.sort((a, b) => trouble(b) - trouble(a));
    const rows = found.slice(0, shown).map((match) => row(match, all, own, "hasReplays" in form.dataset));
    document.querySelector("#matches tbody")?.replaceChildren(...rows);
    document.body.classList.add("filtered");
    byId("found").textContent = `${found.length} ${found.length === 1 ? "match" : "matches"}`;
    byId("more").hidden = found.length <= shown;
  }

  function followAddress() {
    if (!location.hash.includes("=") && !document.body.classList.contains("filtered")) return;
    shown = AT_A_TIME;
    listMatches().then(() => finder()?.scrollIntoView());
  }

  document.documentElement.classList.add("scripted");
  addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    if (target.matches(".sort")) {
      hold();
      sort(target);
    } else if (target.id === "more") {
      shown += AT_A_TIME;
      listMatches();
    }
  });
  addEventListener("input", ({ target }) => {
    const form = finder();
    if (target instanceof HTMLInputElement && target.dataset.searches) {
      hold();
      search(target);
    } else if (target instanceof HTMLSelectElement && form?.contains(target)) {
      const chosen = [...form.querySelectorAll("select")].filter((select) => select.value).map((select) => [select.name, select.value]);
      history.replaceState(null, "", `#${new URLSearchParams(chosen)}`);
      shown = AT_A_TIME;
      listMatches();
    }
  });
  // The choices are fetched as the visitor reaches for them.
  for (const kind of ["pointerover", "focusin"]) {
    addEventListener(kind, ({ target }) => {
      const form = finder();
      if (target instanceof Node && form?.contains(target)) allMatches(form).catch(listMatches);
    });
  }
  addEventListener("hashchange", followAddress);
  followAddress();
}
