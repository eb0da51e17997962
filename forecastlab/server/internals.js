// Everything in the browser that leans on Streamlit's private parts. Our components call it.
// No less-than signs here: Streamlit's sanitiser takes them for tags.
window.forecastlab ??= (() => {
  const PLACE = ["view", "data", "lesson", "step", "room"];
  const place = (url) => JSON.stringify(PLACE.map((key) => url.searchParams.get(key)));
  const pageOf = (url) => url.pathname.split("/").at(-1); // a host can put the app under a path that its links lack

  // Streamlit adds a history entry for every rewrite of the address. Keep one for each move to another place.
  let action = null; // the visitor's last click or key: the address at that moment, and whether it has added an entry
  for (const type of ["pointerdown", "click", "keydown"]) {
    addEventListener(type, () => (action = { from: location.href }), true);
  }
  addEventListener("popstate", () => (action = null));
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const [from, to] = [new URL(location), new URL(address, location)];
    const newPage = from.pathname !== to.pathname;
    if (action?.added || !(newPage || (action && place(from) !== place(to)))) return showAddress(to);
    // The next page's parameters can come before its path, and would be left in this page's entry.
    if (action) showAddress(action.from);
    action = { added: true };
    guarded(() => push(state, title, address));
    document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  };

  function guarded(change) {
    try {
      change();
    } catch {
      // Safari refuses very frequent changes of address. The next one catches up.
    }
  }
  const replace = history.replaceState.bind(history);
  history.replaceState = (...entry) => guarded(() => replace(...entry));
  const showAddress = (url) => history.replaceState({}, "", url);

  // A button that leads on gives way to the next one, or to a dialog, which would take the rest of a double click.
  let [ledOn, ledAt] = [false, 0];
  addEventListener(
    "click",
    (event) => {
      // A key has no double click, and in a room the second press cannot be undone.
      const byKey = !event.detail && event.target.closest(".st-key-forward") && event.timeStamp - ledAt < 1000;
      ledAt = event.timeStamp;
      if ((event.detail > 1 || byKey) && ledOn) return event.stopPropagation(), event.preventDefault();
      ledOn = Boolean(event.target.closest("[class*=st-key-onward]"));
    },
    true,
  );

  // Each of a room's ways forward is a new button, which takes over the keyboard's focus.
  const handOver = new MutationObserver(() => {
    if (document.activeElement === document.body) document.querySelector(".st-key-forward button")?.focus({ preventScroll: true });
  });
  addEventListener("focusin", ({ target }) => {
    const holder = target.closest(".st-key-forward");
    holder ? handOver.observe(holder, { childList: true, subtree: true }) : handOver.disconnect();
  });

  // Streamlit ignores its link to the page that is open, even from inside a room or a tour.
  addEventListener("click", (event) => {
    const link = event.target.closest("[data-testid$=NavLink][aria-current=page]");
    // A link to another page is marked as current too, from the moment it is clicked.
    if (!link || pageOf(link) !== pageOf(location) || event.ctrlKey || event.metaKey) return;
    const [from, to] = [new URL(location), new URL(location.pathname + link.search, location)];
    if (from.searchParams.has("data")) to.searchParams.set("data", from.searchParams.get("data"));
    if (place(from) === place(to)) return;
    push({}, "", to);
    dispatchEvent(new PopStateEvent("popstate"));
  });

  // Our cards work offline and say so themselves, so Streamlit's box must not cover them.
  new MutationObserver(() => {
    const dialog = document.querySelector("[data-testid=stDialog]");
    if (dialog?.textContent.includes("Connection error") && document.querySelector(".st-key-phone, .st-key-quiz_game")) {
      dialog.querySelector("[aria-label=Close]")?.click();
    }
  }).observe(document.body, { childList: true });

  // Streamlit drops what a component says while the connection is down. The latest word waits for it.
  let waiting = null;
  function whenConnected(say) {
    const state = document.querySelector("[data-testid=stApp]")?.dataset.testConnectionState ?? "CONNECTED";
    clearTimeout(waiting);
    if (state === "CONNECTED") say();
    else waiting = setTimeout(whenConnected, 500, say);
  }

  return { whenConnected, showAddress };
})();
