// Two things that the theme leaves undone.

// On a phone the page's contents open in a dialog, which the theme leaves over the chosen section.
addEventListener("click", ({ target }) => {
  if (target.closest("a[href]")) target.closest("dialog#pst-secondary-sidebar-modal")?.close();
});

// Sphinx marks the words of a search only on pages without its search script, which the theme loads
// on all of them.
addEventListener("DOMContentLoaded", () => {
  if (!location.pathname.endsWith("/search.html")) SphinxHighlight.highlightSearchWords();
});
