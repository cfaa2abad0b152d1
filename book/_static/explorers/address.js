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
    url.hash = id;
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
