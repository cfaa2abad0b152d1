// The search page: each result names its chapter and section, and quotes a sentence. All text is
// set as text, and never as HTML.
(() => {
  const MOST = 30;
  // The full stop of an initial, of "et al." or of an exercise's number ends no sentence.
  const SENTENCE_END = /(?<=[.?!])(?<![ -]\p{Lu}\.|\bal\.|^\d+\.)\s+(?=[\p{Lu}“(\\])/u;
  const input = document.querySelector("article input[name=q]");
  const status = document.getElementById("search-status");
  const list = document.getElementById("search-results");
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // The text as nodes, with the query's words marked and its formulas ready for MathJax.
  function marked(text, query) {
    const isWanted = markable(text, query);
    return text.split(FORMULA).flatMap((part, i) => {
      if (i % 2) return element("span", { className: "math", textContent: `\\(${part}\\)` });
      const pieces = part.split(new RegExp(`(${WORD.source})`, "u"));
      return pieces.map((word) => (isWanted(word) ? element("mark", { textContent: word }) : word));
    });
  }

  // A word such as "own" is marked only where the whole phrase is.
  function markable(text, query) {
    const chosen = hasPhrase(text, query) ? query.phrase : query.wanted;
    return (word) => chosen.includes(stemOf(word));
  }

  function quotation({ text, kind }, query) {
    if (kind === "whole") return text;
    const parts = text.split(kind === "code" ? "\n" : SENTENCE_END);
    return best(parts, (part) => fit(part, query)).trim();
  }

  function item({ section, passage, anchor }, query) {
    const { page, chapter, heading, kind } = section;
    const quoted = passage ? quotation(passage, query) : "";
    // Sphinx marks these words on the page, even inside longer ones, so short ones are left out.
    const prose = `${heading} ${quoted}`.split(FORMULA).filter((_, i) => i % 2 === 0);
    const words = wordsIn(prose.join(" ").toLowerCase());
    const highlight = words.filter((word) => word.length > 2 && query.wanted.includes(stemOf(word)));
    const settings = new URLSearchParams({ highlight: [...new Set(highlight)].join(" ") });

    const link = element("a", { href: `${page}.html?${settings}#${anchor}` });
    link.append(...marked(heading, query));
    const place = kind === "opening" && !passage?.names ? "The opening of the page" : chapter;
    const excerpt = element(passage?.kind === "code" ? "code" : "p", { className: "excerpt" });
    excerpt.append(...marked(quoted, query));
    const result = element("li");
    result.append(link, element("p", { className: "place", textContent: place }), excerpt);
    return result;
  }

  function summary(count, isComplete) {
    if (!count) return "Nothing in the book matches. Try other words.";
    const shown = count > MOST ? `The best ${MOST} of ${count}` : count;
    const found = `${shown} ${count === 1 ? "section" : "sections"}`;
    return isComplete ? `${found}.` : `No section has all of those words. ${found} with some.`;
  }

  function show() {
    const { query, results, isComplete } = search(input.value);
    list.replaceChildren(...results.slice(0, MOST).map((result) => item(result, query)));
    const correction = query.corrected ? `Read as “${query.corrected}”. ` : "";
    status.textContent = input.value.trim() && correction + summary(results.length, isComplete);
    const { startup } = MathJax;
    const formulas = () => [...list.querySelectorAll(".math:not(:has(mjx-container))")];
    startup.promise = startup.promise.then(() => MathJax.typesetPromise(formulas()));
  }

  let timer;
  function update() {
    clearTimeout(timer);
    history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
    show();
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(update, 200);
  });
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    update();
  });
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  if (!input.value) input.focus();
  show();
})();
