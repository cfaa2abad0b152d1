// Cut the book and the query alike into words, and words into stems. The stemmer is Sphinx's.
const WORD = /\d+(?:\.\d+)+|[\p{L}\p{N}_]+/gu; // a number such as 3.2 is one word
const FORMULA = /\\\((.*?)\\\)/;

// Each letter under its name in TeX.
const GREEK = {
  α: "alpha",
  β: "beta",
  γ: "gamma",
  δ: "delta",
  ε: "epsilon",
  ζ: "zeta",
  η: "eta",
  θ: "theta",
  ι: "iota",
  κ: "kappa",
  λ: "lambda",
  μ: "mu",
  ν: "nu",
  ξ: "xi",
  π: "pi",
  ρ: "rho",
  σ: "sigma",
  τ: "tau",
  υ: "upsilon",
  φ: "phi",
  χ: "chi",
  ψ: "psi",
  ω: "omega",
};
const GREEK_IN_TEX = new RegExp(`\\\\(${Object.values(GREEK).join("|")})(?:_(\\d))?`, "gi");

// The book and the query are both respelled, so it does no harm when a rule goes too far.
const ABBREVIATIONS = [
  [/^eqn?$/i, "equation"],
  [/^fig$/i, "figure"],
  [/^thm$/i, "theorem"],
  [/^prop$/i, "proposition"],
  [/^il$/, "ilpaper"],
];
const SPELLINGS = [
  [/([iy])z(?=[aei])/, "$1s"], // generalization, analyze
  [/(?<=\w{3})our/, "or"], // colour, neighbours
  [/(?<=\w{2}t)re(?=s?$)/, "er"], // centre
  [/(?<=\w{2}t)r(?=ed$|ing$)/, "er"], // centred
];

const rewritten = (word, rules) => rules.reduce((text, rule) => text.replace(...rule), word);

// The same words and passages are stemmed for the index, and again for every query.
function remembered(compute) {
  const answers = new Map();
  return (text) => answers.get(text) ?? answers.set(text, compute(text)).get(text);
}

function nameOf(letter) {
  const name = GREEK[letter.toLowerCase()] ?? letter;
  return letter in GREEK ? name : name[0].toUpperCase() + name.slice(1);
}

// A word as any keyboard can type it, and in full: π₀ is pi0, Σ is Sigma, and Eq is equation.
function spelledOut(word) {
  const unaccented = word.normalize("NFKD").replace(/\p{M}/gu, "");
  return rewritten(unaccented.replace(/\p{Script=Greek}/gu, nameOf), ABBREVIATIONS);
}

const plainOf = remembered((word) => spelledOut(word).toLowerCase());

const stemmer = new Stemmer();
const stemOf = remembered((word) => {
  const plain = plainOf(word);
  if (plain.includes("_")) return plain; // a name in code
  // The stemmer leaves "hierarchy" as hierarchi, and "hierarchical" as hierarch.
  return stemmer.stemWord(rewritten(plain, SPELLINGS)).replace(/(?<=\w{4})i$/, "");
});

// Splitting at the formulas leaves prose at the even places, and their TeX at the odd ones. The
// words of a formula are its Greek letters.
function wordsIn(text) {
  const inProse = (prose) => prose.match(WORD) ?? [];
  const inFormula = (tex) => [...tex.matchAll(GREEK_IN_TEX)].map(([, name, i = ""]) => name + i);
  return text.split(FORMULA).flatMap((part, i) => (i % 2 ? inFormula(part) : inProse(part)));
}

const stemsIn = remembered((text) => wordsIn(text).map(stemOf));
