// Look up a theorem, an equation, a figure or a symbol by a name that the book cites it by.

// Spaces, brackets and TeX's marks do not count, so "Eq. (3.2)" is "equation 3.2", and "π₀" is
// "\pi_0". A star or a stroke does, as in t* and λ/δ.
const PIECE = /\d+(?:\.\d+)*|\p{L}+|[*/]/gu;
const keyOf = remembered((name) => {
  const pieces = name.replaceAll("\\text", "").normalize("NFKD").match(PIECE) ?? [];
  return pieces.map(spelledOut).join("");
});

// Return the items that answer to the text. Case tells σ from Σ, and then an item goes ahead of
// those for which the name is a later, and so a looser, one.
function itemsNamed(text) {
  const key = keyOf(text);
  const answers = (name) => keyOf(name).toLowerCase() === key.toLowerCase();
  const found = SECTIONS.flatMap((section) =>
    section.items.flatMap((item) => {
      const place = item.names.findIndex(answers);
      if (place < 0) return [];
      const caseDiffers = keyOf(item.names[place]) !== key;
      return { section, passage: item, anchor: item.anchor, place, caseDiffers };
    }),
  );
  found.sort((one, other) => one.caseDiffers - other.caseDiffers || one.place - other.place);
  // The symbols in one row of the notation share an anchor.
  return found.filter(({ anchor }, i) => found.findIndex((other) => other.anchor === anchor) === i);
}
