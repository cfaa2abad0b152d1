// Find the sections that a query asks for, best first. MiniSearch scores the words, and a phrase or
// a heading then goes ahead of scattered words.
const index = new MiniSearch({
  fields: ["heading", "prose", "code", "chapter"],
  searchOptions: {
    boost: { heading: 5, prose: 2 },
    boostDocument: (id) => (SECTIONS[id].kind === "opening" ? 1.5 : 1),
  },
  tokenize: (stems) => stems.split(" "),
});

SECTIONS.forEach(({ heading, chapter, passages, terms }, id) => {
  const stemmed = (texts) => texts.flatMap(stemsIn).join(" ");
  const textsOf = (chosen) => chosen.map(({ text }) => text);
  const parts = heading.includes("_") ? [heading.replaceAll("_", " ")] : [];
  index.add({
    id,
    heading: stemmed([heading, ...terms, ...parts]),
    prose: stemmed(textsOf(passages.filter((passage) => !isCode(passage)))),
    code: stemmed(textsOf(passages.filter(isCode))),
    chapter: stemmed([chapter]),
  });
});

function isCode({ kind }) {
  return kind === "code";
}

// How well a piece of text answers: by its share of the wanted words, and then by the phrase.
function fit(text, query) {
  const found = stemsIn(text);
  const share = query.wanted.filter((stem) => found.includes(stem)).length / query.wanted.length;
  return share + Number(hasPhrase(text, query));
}

// The ways to answer a query, from the worst to the best. The score orders each one's results.
const WAYS = ["some words", "all words", "phrase", "function", "heading", "title", "asked for"];

function wayOf({ heading, kind, terms }, passage, query) {
  const isQuery = (text) => stemsIn(text).join() === query.phrase.join();
  const shortName = heading.replace(/^ilpaper\./, "");
  if (terms.some(isQuery)) return "asked for";
  if (kind === "function" && query.isName && [heading, shortName].some(isQuery)) return "asked for";
  if (hasPhrase(heading, query)) {
    return { opening: "title", section: "heading", function: "function", term: "phrase" }[kind];
  }
  if (passage && !isCode(passage) && hasPhrase(passage.text, query)) return "phrase";
  return fit(`${heading} ${passage?.text ?? ""}`, query) >= 1 ? "all words" : "some words";
}

// Decide how a section ranks, which passage it quotes, and where it opens.
function judge(section, query) {
  const { heading, kind, passages } = section;
  // Prose goes ahead of code that fits as well.
  const fittest = best(passages, (passage) => fit(passage.text, query) - 0.01 * isCode(passage));
  const [inHeading, inPassage] = [heading, fittest?.text ?? ""].map((text) => fit(text, query));
  const way = wayOf(section, fittest, query);
  if (!inHeading && !inPassage && way === "some words") return null; // only its chapter's title fits
  const opensAtTop = inHeading >= inPassage;
  return {
    rank: WAYS.indexOf(way),
    passage: opensAtTop && kind === "function" ? passages[0] : fittest,
    anchor: opensAtTop ? section.anchor : fittest.anchor,
  };
}

// Return the sections with every wanted word, or with any: `combineWith` is "AND" or "OR".
function sectionsWith(combineWith, query) {
  return index
    .search(query.wanted.join(" "), { combineWith })
    .map(({ id, score }) => ({ score, section: SECTIONS[id], ...judge(SECTIONS[id], query) }))
    .filter((result) => result.anchor)
    .sort((one, other) => other.rank - one.rank || other.score - one.score);
}

// Return the items of that name, and then the sections with every wanted word. If there are none
// of either, return the sections with any.
function search(text) {
  const named = itemsNamed(text);
  const query = parse(text);
  // A name such as Σx need not be a word of the book, and is no slip.
  if (named.length && query.corrected) return { query: parse(""), results: named, isComplete: true };
  const isNew = ({ section }) => !named.some((item) => item.section === section);
  const complete = [...named, ...sectionsWith("AND", query).filter(isNew)];
  const isComplete = complete.length > 0;
  return { query, results: isComplete ? complete : sectionsWith("OR", query), isComplete };
}
