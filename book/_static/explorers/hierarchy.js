// The hierarchy explorer: Equation 2 on a binary tree of eight living things.
const ITEMS = ["sparrow", "robin", "salmon", "trout", "oak", "pine", "rose", "daisy"];
const LEVELS = ["living", "kingdom", "class", "species"];
const CONCEPTS = [
  ["living things"],
  ["animals", "plants"],
  ["birds", "fish", "trees", "flowers"],
  ITEMS,
];

explorer("hierarchy-explorer", {
  controls: [
    { name: "age", label: "learner's age", min: 0, max: 100, value: 100, format: (v) => `${v}%` },
    { name: "generation", label: "generation", min: 0, max: 40, value: 0 },
    { ...TRAINING_TIME, name: "childhood", min: 20, max: 140, step: 1, value: 120 },
  ],
  presets: {
    "A young learner": { age: 40 },
    "Fully grown": {},
    "Twenty generations on": { generation: 20 },
    "Short childhoods": { generation: 10, childhood: 66 },
  },
  panels: [
    { tab: "Items", title: "The hidden representations" },
    { tab: "Similarity", title: "Their similarities" },
    { tab: "Learning", title: "This learner's strengths" },
    { tab: "Chain", title: "Strength handed on" },
  ],
  note: "A level counts as learned, and parts the dots, once it passes a tenth of its target.",
  draw({ age, generation, childhood }) {
    const settings = { ...LEARNERS, duration: childhood, generations: 41 };
    const now = (childhood * age) / 100;
    const levels = theory.treeLevels(0.1).map((level, i) => {
      const taught = theory.chain(level, settings)[generation];
      return {
        name: LEVELS[i],
        color: COLORS[i],
        target: level.lam / level.delta,
        at: (t) => theory.strength(t, taught, level.delta, settings.pi0, settings.depth),
        finals: theory.finals(level, settings),
      };
    });
    const strengths = levels.map((level) => level.at(now));
    const known = levels.slice(1).filter((level) => level.at(now) > level.target / 10).length;
    const tells = known ? `tells apart: ${CONCEPTS[known].join(", ")}` : "tells nothing apart";
    return {
      text: `At time ${now.toFixed(0)} τ, generation ${generation} ${tells}.`,
      plots: [
        representations(strengths, known),
        similarities(strengths),
        oneLife(levels, childhood, now),
        handedOn(levels, 2, { marginRight: 68, marks: Plot.ruleX([generation]) }),
      ],
    };
  },
});

// An item's hidden activity along a mode is √π times its entry in v. Each level's modes are drawn
// along one direction of the page, so the picture is a projection of that activity. A root makes a
// faint level look large, so the levels that are not yet learned are left out.
function representations(strengths, known) {
  const directions = { 1: [2.2, 0], 2: [0, 1.3], 3: [0.6, 0.3] };
  const learned = d3.range(1, known + 1);
  const points = ITEMS.map((_, i) => {
    const side = (level) => ((i >> (3 - level)) & 1) * 2 - 1;
    const activity = (level) => side(level) * Math.sqrt((strengths[level] * 2 ** (level - 1)) / 8);
    const along = (axis) => d3.sum(learned, (level) => activity(level) * directions[level][axis]);
    return { x: along(0), y: along(1) };
  });
  // Items that cannot yet be told apart share one label.
  const size = ITEMS.length / CONCEPTS[known].length;
  const labels = CONCEPTS[known].map((name, i) => {
    const members = points.slice(i * size, (i + 1) * size);
    return { name, x: d3.mean(members, (p) => p.x), y: d3.mean(members, (p) => p.y) };
  });
  const animals = Math.floor(labels.length / 2);
  return {
    x: { domain: [-1.3, 1.3], axis: null },
    y: { domain: [-0.95, 0.95], axis: null },
    marginTop: 8,
    marginBottom: 8,
    marginLeft: 64,
    marginRight: 86,
    marks: [
      Plot.frame({ strokeOpacity: 0.2 }),
      marginLabels(labels.slice(0, animals), "left"),
      marginLabels(labels.slice(animals)),
      Plot.dot(points, { x: "x", y: "y", fill: "currentColor" }),
    ],
  };
}

function similarities(strengths) {
  return {
    color: { ...HEAT, domain: [-0.9, 0.9] },
    padding: 0,
    marginTop: 8,
    marginLeft: 62,
    marginRight: 48,
    marginBottom: 52,
    x: { domain: ITEMS, label: null, tickRotate: -45 },
    y: { domain: ITEMS, label: null },
    marks: [
      Plot.cell(d3.cross(d3.range(8), d3.range(8)), {
        x: ([i]) => ITEMS[i],
        y: ([, j]) => ITEMS[j],
        fill: ([i, j]) => theory.treeSimilarity(i, j, strengths),
      }),
      colorKey(0.9),
    ],
  };
}

function oneLife(levels, childhood, now) {
  const times = evenly(0, childhood, 100);
  return {
    x: { label: "time (τ)" },
    y: { label: "strength", domain: [0, 2] },
    marginRight: 68,
    marks: [
      levels.map((level) => Plot.line(times, { x: (t) => t, y: level.at, stroke: level.color })),
      Plot.ruleX([now]),
      marginLabels(levels.map((level) => ({ ...level, x: childhood, y: level.at(childhood) }))),
    ],
  };
}
