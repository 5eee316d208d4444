// Shows the view that the address names, and puts the focus where the reader goes on.

function show() {
  const pair = pairAt(location.hash);
  document.title = pair?.view ? printable(`${pair.facts.a} and ${pair.facts.b} · Similar code`) : "Similar code";
  if (pair?.view) {
    fill(byId("view"), pairView(pair, pair.view));
    showFirstPassage();
    byId("view").querySelector("h2")?.focus({ preventScroll: true });
    scrollTo(0, 0);
    return;
  }
  const isLost = `#${new URLSearchParams(location.hash.slice(1))}` !== addressOf({});
  const why = pair ? "That pair's code is not on this page." : "That pair is not among those on this page.";
  fill(byId("view"), [isLost && el("p", { class: "alert", role: "alert" }, why), ...rankingView()]);
}

function focusOnSearch() {
  const search = document.getElementById("search");
  if (!(search instanceof HTMLInputElement)) return;
  search.focus();
  search.select();
  search.scrollIntoView({ block: "start" });
}

/** In the ranking, the focus returns to the link that leads to the view that was left. @param {string} left */
function focusAfter(left) {
  if (!document.getElementById("search")) return;
  if (document.querySelector(".alert")) return scrollTo(0, 0);
  const pair = pairAt(left);
  const address = pair ? addressOf(pair.facts) : left;
  const links = [...document.querySelectorAll("a")];
  const link = links.find((own) => own.getAttribute("href") === address && !own.closest("[hidden]"));
  if (link) link.focus();
  else focusOnSearch();
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || target instanceof HTMLInputElement) return;
  if (event.key === " " && target instanceof HTMLAnchorElement) {
    event.preventDefault();
    target.click();
  } else if (event.key === "/") {
    event.preventDefault();
    if (!document.getElementById("search")) {
      history.pushState(null, "", addressOf({}));
      show();
    }
    focusOnSearch();
  }
});
// The browser would scroll away from the link that has the focus.
history.scrollRestoration = "manual";
addEventListener("hashchange", (event) => {
  show();
  focusAfter(new URL(event.oldURL).hash);
});
show();
