// The window explorer: what a chain keeps of Figure 2's language, at every training time.
explorer("window-explorer", {
  controls: [{ ...TRAINING_TIME, min: 2, max: 15, value: 10 }, GENERATIONS],
  panels: [
    { title: "Strength left at the end of the chain" },
    { title: "Training times that keep just these groups" },
  ],
  note: MARGIN,
  draw({ duration, generations }) {
    const settings = { ...LEARNERS, duration, generations };
    const groups = namedGroups(SPACE, settings);
    const [shortest, longest] = [2, 15];
    const durations = evenly(shortest, longest, 400);
    const left = (group, duration) => theory.finals(group, { ...settings, duration }).at(-1);
    const curve = (group) =>
      Plot.line(durations, { x: (t) => t, y: (t) => left(group, t), stroke: group.color });
    return {
      text: fates(groups),
      plots: [
        {
          x: { label: "training time (τ)" },
          y: { label: "strength", domain: [0, 1.05 * groups[0].target] },
          marginRight: 32,
          marks: [
            groups.map(curve),
            Plot.ruleX([duration], { strokeWidth: 1.5 }),
            marginLabels(groups.map((g) => ({ ...g, x: longest, y: left(g, longest) }))),
          ],
        },
        windows(groups, settings, [shortest, longest]),
      ],
    };
  },
});
