// Read what a reader typed as words of the book. book/_tools/search_index.py writes SECTIONS.
const TEXTS = SECTIONS.flatMap(({ heading, terms, passages }) => [
  heading,
  ...terms,
  ...passages.map(({ text }) => text),
]);
const STEMS = new Set(TEXTS.flatMap(stemsIn));

// How often the book uses each word. A hyphenated word counts whole, as well as in its parts.
const USES = new Map();
for (const text of TEXTS) {
  const words = [...wordsIn(text), ...(text.match(/\p{L}+-\p{L}+/gu) ?? [])];
  for (const word of words.map(plainOf)) USES.set(word, (USES.get(word) ?? 0) + 1);
}

// Slips are measured between whole words, since one in an ending changes where the stem stops.
const vocabulary = new MiniSearch({ fields: ["id"], tokenize: (word) => [word] });
vocabulary.addAll([...USES.keys()].map((id) => ({ id })));

// The first of the items that score highest.
function best(items, score) {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))];
}

// The book's words that complete this one, or else that are one slip away, or else two.
function wordsNear(word) {
  const near = (way) => vocabulary.search(word, way).map(({ id }) => id);
  const completions = near({ prefix: true });
  if (completions.length || word.length <= 3) return completions;

  const lettersOf = (text) => [...text].sort().join();
  const isSwapped = (other) => lettersOf(other) === lettersOf(word); // which counts as two slips
  const twoSlips = near({ fuzzy: 2 });
  const oneSlip = [...near({ fuzzy: 1 }), ...twoSlips.filter(isSwapped)];
  return oneSlip.length || word.length <= 7 ? oneSlip : twoSlips;
}

// The word itself, if the book has some form of it, and otherwise the commonest that is near it.
function meantBy(typed) {
  const word = plainOf(typed);
  if (STEMS.has(stemOf(word)) || /^\d/.test(word)) return typed;
  return best(wordsNear(word), (choice) => USES.get(choice)) ?? typed;
}

function hasPhrase(text, { phrase }) {
  return ` ${stemsIn(text).join(" ")} `.includes(` ${phrase.join(" ")} `);
}

// Join two words that the book writes only as one, as it does "non-linear" and "data set".
function joined(words) {
  const result = [];
  for (const word of words) {
    const pair = [result.at(-1), word];
    const isInBook = (text) => hasPhrase(text, { phrase: pair.map(stemOf) });
    const isOneWord = result.length && USES.has(plainOf(pair.join(""))) && !TEXTS.some(isInBook);
    result.push(isOneWord ? result.pop() + word : word);
  }
  return result;
}

// `phrase` is every stem of the query in order, and `wanted` leaves out such words as "the".
// `corrected` is the query as it was read, if that is not as it was typed.
function parse(text) {
  const typed = (text.match(WORD) ?? []).slice(0, 20);
  const read = joined(typed).map(meantBy).join(" ");
  const words = wordsIn(read);
  const telling = words.filter((word) => !stopwords.includes(plainOf(word)));
  return {
    phrase: words.map(stemOf),
    wanted: [...new Set((telling.length ? telling : words).map(stemOf))],
    corrected: read === typed.join(" ") ? null : read,
    isName: /\w[._][a-z]/i.test(text),
  };
}
