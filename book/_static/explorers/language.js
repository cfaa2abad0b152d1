// The welcome page's explorer: Figure 2's language read aloud, by each learner of a chain.
const ATTRIBUTES = [
  ["small", "large"],
  ["red", "blue"],
  ["square", "circle"],
];
const NAMES = ["bic", "dax", "fep", "gor", "kuv", "lim", "mat", "zec"];
// A narrow screen shows the first few. They include a pair that only their names tell apart.
const OBJECTS = [4, 5, 3, 6, 0, 7, 1, 2];

explorer("language-explorer", {
  controls: [
    {
      ...TRAINING_TIME,
      label: "How long each learner trains",
      min: 4,
      max: 12,
      value: 10,
      format: String,
    },
  ],
  panels: [{ title: "What each learner calls these objects" }],
  draw({ duration }, width) {
    const groups = namedGroups(SPACE, { ...LEARNERS, duration, generations: 10 });
    const original = theory.language(SPACE, [1, 1, 1]);
    const learners = groups[0].finals.map((_, g) => {
      const shares = groups.map((group) => group.finals[g] / group.target);
      return utterances(theory.language(SPACE, shares), original);
    });

    const fate = (kind) => {
      const lost = learners.findIndex((said) => !said[0].some((part) => part.kind === kind));
      if (lost < 0) return `The ${kind}s reach the last learner.`;
      return `The ${kind}s drop out at the ${ordinal(lost + 1)} learner.`;
    };
    const rows = [
      { speaker: "start", said: utterances(original, original) },
      ...learners.map((said, g) => ({ speaker: ordinal(g + 1), said })),
    ];
    const column = width < 400 ? 94 : 124; // in pixels; a phone gets smaller type
    const fit = Math.max(2, Math.floor((width - 40) / column));
    return {
      text: `${fate("name")} ${fate("word")}`,
      plots: [speechTable(rows, OBJECTS.slice(0, fit))],
    };
  },
});

function ordinal(n) {
  return n + (["st", "nd", "rd"][n - 1] ?? "th");
}

function describe(object) {
  return ATTRIBUTES.map((values, bit) => values[(object >> (ATTRIBUTES.length - 1 - bit)) & 1]);
}

// What is said of each object: every word or name at more than half of its original loudness.
function utterances(outputs, original) {
  return outputs.map((output, object) => {
    const words = describe(object).slice(0, SPACE.n_y);
    const parts = [
      ...words.map((text, column) => ({ kind: "word", text, column })),
      { kind: "name", text: NAMES[object], column: SPACE.n_y + object },
    ];
    return parts
      .map((part) => ({ ...part, loudness: output[part.column] / original[object][part.column] }))
      .filter((part) => part.loudness > 0.5);
  });
}

function speechTable(rows, objects) {
  const table = d3.create("table").attr("class", "speech");
  const head = table.append("thead").append("tr");
  head.append("td");
  for (const object of objects) {
    const features = describe(object).join(" ");
    const picture = head.append("th").attr("scope", "col").append("span");
    picture.attr("class", `object ${features}`).attr("role", "img").attr("aria-label", features);
  }
  const body = table.append("tbody");
  for (const { speaker, said } of rows) {
    const row = body.append("tr");
    row.append("th").attr("scope", "row").text(speaker);
    for (const object of objects) {
      const cell = row.append("td").text(said[object].length ? "" : "…");
      for (const { kind, text, loudness } of said[object]) {
        const part = cell.append("span").attr("class", kind).text(text);
        part.style("--loudness", `${100 * loudness}%`);
        cell.node().append(" ");
      }
    }
  }
  return table.node();
}
