// The chain explorer: Equation 2 on the paper's space of datasets.
explorer("chain-explorer", {
  controls: [
    { ...TRAINING_TIME, min: 0.2, max: 30, value: 10 },
    {
      name: "scale",
      label: "initial strength",
      min: -12,
      max: -3,
      value: -6,
      format: (exponent) => `1e${exponent}`,
      // The address holds the exponent, which is negative. A positive number can only be π0 itself.
      fromAddress: (value) => (value > 0 ? Math.log10(value) : value),
    },
    GENERATIONS,
    { name: "n_x", label: "input bits", min: 1, max: 5, value: SPACE.n_x },
    { name: "n_y", label: "words", min: 1, max: 5, value: SPACE.n_y },
    { name: "k_x", label: "copies of each tag", min: 1, max: 8, value: SPACE.k_x },
    { name: "k_y", label: "copies of each name", min: 1, max: 8, value: SPACE.k_y },
    { name: "r", label: "tag and name size", min: 1, max: 4, step: 0.5, value: SPACE.r },
    {
      name: "shallow",
      label: "shallow network",
      checkbox: true,
      value: 0,
      format: (ticked) => (ticked ? "on" : "off"),
    },
  ],
  presets: {
    "Figure 2": {},
    "Too short": { duration: 4.5 },
    "Too long": { duration: 14 },
    "Keep only π₁": { duration: 6.5 },
  },
  // There cannot be more words than bits, so whichever slider did not move gives way.
  constrain({ n_x, n_y }, moved) {
    if (n_y <= n_x) return {};
    return moved === "n_y" ? { n_x: n_y } : { n_y: n_x };
  },
  panels: [
    { tab: "Learning", title: "Learning curves, later generations paler" },
    { tab: "Chain", title: "Strength handed on" },
    { tab: "Windows", title: "Training times that keep just these groups" },
    { tab: "Language", title: "The language: words (outlined), then names" },
  ],
  note: MARGIN,
  draw(state) {
    const { duration, generations } = state;
    const settings = {
      pi0: 10 ** state.scale,
      duration,
      generations,
      depth: state.shallow ? 1 : 2,
    };
    const groups = namedGroups(state, settings);
    const top = 1.05 * d3.max(groups, (group) => group.target);
    return {
      text: fates(groups),
      plots: [
        learningCurves(groups, settings, top),
        handedOn(groups, top),
        windows(groups, settings, [0, 30]),
        languages(groups, state),
      ],
    };
  },
});

function learningCurves(groups, settings, top) {
  const { duration, generations, pi0, depth } = settings;
  const times = evenly(0, duration, 80);
  const curves = (group) =>
    theory.chain(group, settings).map((lam, g) =>
      Plot.line(times, {
        x: (t) => t,
        y: (t) => theory.strength(t, lam, group.delta, pi0, depth),
        stroke: group.color,
        strokeOpacity: 1 - (0.7 * g) / generations,
        strokeWidth: g ? 1 : 2,
      }),
    );
  const ends = groups.map((group) => ({ ...group, x: duration, y: group.finals[0] }));
  return {
    x: { label: "time (τ)" },
    y: { label: "strength", domain: [0, top] },
    marginRight: 32,
    marks: [groups.map(curves), marginLabels(ends)],
  };
}

// Heat maps of the original language and of the last learner's.
function languages(groups, space) {
  const shares = [0, 0, 0];
  for (const group of groups) shares[group.kind] = group.finals.at(-1) / group.target;
  const versions = { "the original": [1, 1, 1], "the last learner's": shares };
  const cells = Object.entries(versions).flatMap(([version, kept]) =>
    theory
      .language(space, kept)
      .flatMap((row, i) => row.map((value, j) => ({ version, i, j, value }))),
  );
  const words = cells.filter(({ j }) => j < space.n_y);
  return {
    color: { ...HEAT, domain: [-space.r, space.r] },
    fx: { domain: Object.keys(versions), label: null, padding: 0.08 },
    x: { label: "outputs", ticks: [], padding: 0, labelOffset: 18 },
    y: { label: "objects", ticks: [], padding: 0 },
    marginLeft: 20,
    marginRight: 48,
    marginBottom: 22,
    marks: [
      Plot.cell(cells, { fx: "version", x: "j", y: "i", fill: "value" }),
      Plot.cell(words, { fx: "version", x: "j", y: "i", stroke: "#333", strokeWidth: 0.5 }),
      Plot.frame({ facet: "super", render: colorKey(space.r) }),
    ],
  };
}
