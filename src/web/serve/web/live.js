// Keeps a live contest's pages up to date, signs in from a link, and sends uploads.

/** Milliseconds between two refreshes. */
const USUAL_PAUSE = 4000;
/** Milliseconds between two refreshes while the visitor waits for a check or a practice match. */
const SHORT_PAUSE = 700;

/** @type {Map<string, string>} The markup that each live part last came with, by its id. */
const lastMarkup = new Map();
let refreshTimer = 0;

/** @param {Element} part */
function markupOf(part) {
  return new XMLSerializer().serializeToString(part);
}

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
  }
}

/**
 * Puts `fresh` in the place of the part with its id, if it has changed. What the visitor has
 * unfolded stays open.
 * @param {Element} fresh
 */
function updatePart(fresh) {
  const part = document.getElementById(fresh.id);
  const markup = markupOf(fresh);
  if (!part || part.classList.contains("held") || lastMarkup.get(fresh.id) === markup) {
    return;
  }
  lastMarkup.set(fresh.id, markup);
  for (const { id } of part.querySelectorAll("details[open][id]")) {
    fresh.querySelector(`#${id}`)?.setAttribute("open", "");
  }
  part.replaceWith(fresh);
}

/**
 * Fetches this page again. Gives nothing if the tab is hidden, or the server does not send the
 * page.
 */
async function fetchPage() {
  if (document.hidden) {
    return undefined;
  }
  const reply = await fetch(location.href).catch(() => undefined);
  if (!reply?.ok || reply.redirected) {
    return undefined;
  }
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

async function refresh() {
  const page = await fetchPage();
  if (page) {
    const hasStoppedWaiting =
      document.querySelector("[data-waits]") && !page.querySelector("[data-waits]");
    if (hasStoppedWaiting) {
      location.reload();
      return;
    }
    for (const fresh of page.querySelectorAll("[data-live]")) {
      updatePart(fresh);
    }
    showLocalTimes();
  }
  refreshSoon();
}

function refreshSoon() {
  const awaitsCheck = document.querySelector(".queued, .checking") !== null;
  const awaitsMatch = document.getElementById("duels")?.textContent?.includes("waiting");
  clearTimeout(refreshTimer);
  refreshTimer = setTimeout(refresh, awaitsCheck || awaitsMatch ? SHORT_PAUSE : USUAL_PAUSE);
}

/**
 * The chosen file, or else the pasted source as a file.
 * @param {HTMLFormElement} form
 */
function fileToUpload(form) {
  const fields = new FormData(form);
  const chosen = /** @type {File} */ (fields.get("chosen"));
  if (chosen.name) {
    return chosen;
  }
  const pasted = new File([fields.get("source") ?? ""], String(fields.get("file")));
  if (pasted.size === 0) {
    throw new Error("Choose a file, or paste the source.");
  }
  return pasted;
}

/**
 * Sends the form's bot, and gives the number of its version.
 * @param {HTMLFormElement} form
 */
async function upload(form) {
  const file = fileToUpload(form);
  const limit = Number(form.dataset.limit);
  if (file.size > limit) {
    throw new Error(
      `An upload is at most ${Math.floor(limit / 1024)} KiB. Leave out what the bot does not need.`,
    );
  }

  const reply = await fetch(`api/submissions?file=${encodeURIComponent(file.name)}`, {
    method: "POST",
    body: file,
  });
  const answer = await reply
    .json()
    .catch(() => ({ error: `The server answered ${reply.status}. Try again.` }));
  if (!reply.ok) {
    throw new Error(answer.error);
  }

  const chooser = /** @type {HTMLInputElement} */ (form.elements.namedItem("chosen"));
  chooser.value = "";
  for (const version of document.querySelectorAll(".version[open]")) {
    version.removeAttribute("open");
  }
  return answer.version;
}

/** @param {SubmitEvent} event */
async function handleUpload(event) {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const outcome = /** @type {HTMLElement} */ (document.getElementById("outcome"));
  outcome.textContent = "Uploading…";
  outcome.className = "";
  try {
    const version = await upload(form);
    outcome.textContent = `Version ${version} is in.`;
    outcome.className = "";
  } catch (error) {
    outcome.textContent = /** @type {Error} */ (error).message;
    outcome.className = "bad";
  }
  refresh();
}

/** Signs in with the token in the address's fragment, if this is the page for that. */
function signInFromLink() {
  const login = document.forms.namedItem("login");
  if (!login || !location.hash) {
    return;
  }
  const token = /** @type {HTMLInputElement} */ (login.elements.namedItem("token"));
  token.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  login.submit();
}

document.forms.namedItem("upload")?.addEventListener("submit", handleUpload);
addEventListener("hashchange", signInFromLink);
signInFromLink();
for (const part of document.querySelectorAll("[data-live]")) {
  lastMarkup.set(part.id, markupOf(part));
}
showLocalTimes();
refreshSoon();
