// The names that this page's address may hold: its controls', and Sphinx's one.
const KNOWN_NAMES = new Set(["highlight"]);

// Whether a name in the address is a slip. Those that other sites add to a link are not.
const isStray = (name) => !KNOWN_NAMES.has(name) && !/^utm_|clid$/.test(name);

// The explorer that has a control of this name, if there is one.
const explorerWith = (name) =>
  document.querySelector(`.explorer [name="${CSS.escape(name)}"]`)?.closest(".explorer");

// Settings belong before the #. If they were added after it, go to the address that was meant.
function moveSettingsOutOfHash() {
  const [, anchor, settings] = location.hash.match(/^#([^?&]*)[?&](.*)/) ?? [];
  if (settings === undefined) return;
  const url = new URL(location);
  for (const [name, value] of new URLSearchParams(settings)) url.searchParams.set(name, value);
  url.hash = anchor;
  location.replace(url);
}

moveSettingsOutOfHash();
addEventListener("hashchange", moveSettingsOutOfHash);

// The explorer that the address's # names, or one in the section that it names, or else the first.
function namedExplorer() {
  const target = document.getElementById(location.hash.slice(1));
  const section = target?.closest("section");
  return (
    target?.closest(".explorer") ??
    section?.querySelector(".explorer") ??
    document.querySelector(".explorer")
  );
}

// Keep an explorer's settings in the page's address, and follow the address on Back and Forward.
// `open` receives the address's query. The returned function records the settings that differ
// from `defaults`.
function followAddress(id, defaults, open) {
  let unsaved = null;
  let timer;

  function save() {
    if (!unsaved) return;
    const url = new URL(location);
    for (const [name, value] of Object.entries(unsaved)) {
      if (value === defaults[name]) url.searchParams.delete(name);
      else url.searchParams.set(name, value);
    }
    for (const name of [...url.searchParams.keys()].filter(isStray)) url.searchParams.delete(name);
    // The # names this explorer, unless the address now sets only another.
    const inUse = [...url.searchParams.keys()].flatMap((name) => explorerWith(name)?.id ?? []);
    url.hash = inUse.includes(id) ? id : (inUse[0] ?? id);
    history.replaceState(null, "", url);
    unsaved = null;
  }

  function restore() {
    unsaved = null;
    open(new URLSearchParams(location.search));
  }

  // Browsers refuse frequent changes to the address, so we wait for a slider to rest. A click may
  // be about to leave this address, so it cannot wait.
  addEventListener("click", save);
  addEventListener("popstate", restore);
  addEventListener("DOMContentLoaded", restore); // when the page's other explorers exist too
  return (state) => {
    unsaved = { ...state };
    clearTimeout(timer);
    timer = setTimeout(save, 200);
  };
}
