// Changes to Sphinx's search: American spellings, kindred words, the glossary after the chapters,
// and readable excerpts that open where they stand.
(() => {
  const stemmer = new Stemmer();
  const { terms, titleterms } = Search._index;

  const BRITISH = [
    [/([iy])z(?=[aei])/, "$1s"], // generalization, analyze
    [/(?<=\w{3})or(?=(s|ed|ing|al)?$)/, "our"], // color, neighbors
    [/(?<=\w{3}t)er(?=s?$)/, "re"], // center
  ];

  // The book's spelling of a word, if it has one of its own.
  function respell(word) {
    const spellings = BRITISH.map((rule) => word.toLowerCase().replace(...rule));
    const inBook = (other) => other !== word.toLowerCase() && stemmer.stemWord(other) in terms;
    return spellings.find(inBook) ?? word;
  }

  const query = Search.query;
  Search.query = (text) => query(text.replace(/\w+/g, respell));

  // The stemmer leaves "hierarchy" as hierarchi, and "hierarchical" as hierarch. Join such pairs.
  const root = (stem) => stem.replace(/(?<=\w{5})i$/, "");
  for (const stem of Object.keys({ ...terms, ...titleterms })) {
    if (root(stem) === stem) continue;
    for (const index of [terms, titleterms]) {
      const pages = new Set([index[stem] ?? [], index[root(stem)] ?? []].flat());
      if (pages.size) index[stem] = index[root(stem)] = [...pages];
    }
  }

  // Sphinx scores a glossary's term far above any chapter.
  Scorer.score = ([page, , , , score]) =>
    page === "book/glossary" ? Math.min(score, Scorer.partialTitle) : score;

  // Quote the first paragraph that has the most of the words, with its mathematics typeset.
  Search.makeSearchSummary = (html, stems, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    const target = page.getElementById(anchor.slice(1));
    const place = target?.matches("dt") ? target.nextElementSibling : target?.closest("section");
    const part = place ?? page.querySelector("article");
    const hits = (paragraph) =>
      [...stems].filter((stem) => paragraph.textContent.toLowerCase().includes(root(stem))).length;
    const paragraphs = [...part.querySelectorAll("p:not(.admonition-title)")];
    const [best] = paragraphs.sort((one, other) => hits(other) - hits(one));

    const excerpt = Object.assign(document.createElement("p"), { className: "context" });
    const section = best?.closest("section section");
    // By then Sphinx has put the excerpt in its result.
    queueMicrotask(() => {
      const link = excerpt.parentElement.querySelector("a");
      const isTitle = Number(link.dataset.score) >= Scorer.partialTitle;
      if (!anchor && section && !isTitle) link.hash = section.id;
    });
    excerpt.append(...(best?.childNodes ?? []));
    for (const link of excerpt.querySelectorAll("a")) link.replaceWith(...link.childNodes);
    const { startup } = MathJax;
    startup.promise = startup.promise.then(() => MathJax.typesetPromise([excerpt]));
    return excerpt;
  };
})();
