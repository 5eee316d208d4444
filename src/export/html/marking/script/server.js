// `ask`: a request to the command. `listen`: keeps one open, which brings others' changes and shows when the command stops.

/** The command answers a poll within a third of this, in milliseconds. */
const LONGEST_SILENCE = 30_000;
const PAUSE = 2000;

class Stopped extends Error {}

/** The paths are relative, so they carry the token. @param {string} path @param {object} body @param {AbortSignal} [signal] */
async function ask(path, body, signal) {
  let response;
  let text;
  try {
    response = await fetch(path, { method: "POST", body: JSON.stringify(body), signal });
    text = await response.text();
  } catch {
    throw new Stopped("the command did not answer");
  }
  // A command that was started again has another token.
  if (response.status === 403) throw new Stopped("the command has stopped");
  if (!response.ok) throw new Error(text);
  return JSON.parse(text);
}

async function listen() {
  for (;;) {
    // A browser keeps only six connections to one server, so tabs out of sight hold none.
    const waits = !document.hidden && !state.isStopped;
    const update = await ask("update", { since: state.revision, waits }, AbortSignal.timeout(LONGEST_SILENCE)).catch(() => null);
    if (state.isStopped !== !update) {
      state.isStopped = !update;
      if (update) forgetFailedWork();
      drawView();
    }
    if (update) takeUpdate(update);
    if (document.hidden || state.isStopped) await new Promise((resume) => setTimeout(resume, PAUSE));
  }
}
