// Keeps a live contest's pages up to date, signs in from a link, and sends uploads.

const USUAL_PAUSE = 4000;
/** While the visitor is waiting for a check or a practice match. */
const SHORT_PAUSE = 700;

/** The markup that each live part last came with. @type {Map<string, string>} */
const known = new Map();
const markup = (/** @type {Element} */ part) => new XMLSerializer().serializeToString(part);
let timer = 0;

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
}

/** Puts `fresh` in the place of `part`, with what the visitor has unfolded left open. */
function replace(/** @type {Element} */ part, /** @type {Element} */ fresh) {
  for (const { id } of part.querySelectorAll("details[open][id]")) fresh.querySelector(`#${id}`)?.setAttribute("open", "");
  part.replaceWith(fresh);
}

async function refresh() {
  const reply = document.hidden ? null : await fetch(location.href).catch(() => null);
  if (reply?.ok && !reply.redirected) {
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (document.querySelector("[data-waits]") && !page.querySelector("[data-waits]")) return location.reload();
    for (const fresh of page.querySelectorAll("[data-live]")) {
      const part = document.getElementById(fresh.id);
      if (part && !part.classList.contains("held") && known.get(fresh.id) !== markup(fresh)) {
        known.set(fresh.id, markup(fresh));
        replace(part, fresh);
      }
    }
    showLocalTimes();
  }
  refreshSoon();
}

function refreshSoon() {
  const isWaiting = document.querySelector(".queued, .checking") || /waiting/.test(document.getElementById("duels")?.textContent ?? "");
  clearTimeout(timer);
  timer = setTimeout(refresh, isWaiting ? SHORT_PAUSE : USUAL_PAUSE);
}

/** Sends the chosen file, or else the pasted source. */
async function upload(/** @type {HTMLFormElement} */ form) {
  const fields = new FormData(form);
  const chosen = /** @type {File} */ (fields.get("chosen"));
  const file = chosen.name ? chosen : new File([fields.get("source") ?? ""], String(fields.get("file")));
  const limit = Number(form.dataset.limit);
  if (!chosen.name && file.size === 0) throw new Error("Choose a file, or paste the source.");
  if (file.size > limit) throw new Error(`An upload is at most ${Math.floor(limit / 1024)} KiB. Leave out what the bot does not need.`);
  const reply = await fetch(`api/submissions?file=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
  const answer = await reply.json().catch(() => ({ error: `The server answered ${reply.status}. Try again.` }));
  if (!reply.ok) throw new Error(answer.error);
  /** @type {HTMLInputElement} */ (form.elements.namedItem("chosen")).value = "";
  document.querySelectorAll(".version[open]").forEach((version) => version.removeAttribute("open"));
  return `Version ${answer.version} is in.`;
}

const form = document.forms.namedItem("upload");
form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const outcome = /** @type {HTMLElement} */ (document.getElementById("outcome"));
  const say = (/** @type {string} */ text, isBad = false) => Object.assign(outcome, { textContent: text, className: isBad ? "bad" : "" });
  say("Uploading…");
  await upload(form).then(say, (error) => say(error.message, true));
  refresh();
});

function signInFromLink() {
  const login = document.forms.namedItem("login");
  if (!login || !location.hash) return;
  /** @type {HTMLInputElement} */ (login.elements.namedItem("token")).value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  login.submit();
}

addEventListener("hashchange", signInFromLink);
signInFromLink();
for (const part of document.querySelectorAll("[data-live]")) known.set(part.id, markup(part));
showLocalTimes();
refreshSoon();
