// The cliff explorer: the cobweb plot of π3, as the training time changes.
explorer("cliff-explorer", {
  controls: [{ ...TRAINING_TIME, min: 7.5, max: 11.5, value: 9.5 }],
  panels: [{ title: "The map from parent to child, for π₃" }, { title: "Strength handed on" }],
  note: `A mode lasts until it falls below ρ = ${RHO}.`,
  draw({ duration }) {
    const settings = { ...LEARNERS, duration, generations: 50 };
    const slowest = namedGroups(SPACE, settings).at(-1);
    const { delta, target, finals, color } = slowest;
    const top = 1.08 * target;
    const map = (pi) => theory.strength(duration, delta * pi, delta, settings.pi0, settings.depth);
    const parents = evenly(0, top, 120);
    const staircase = [target, ...finals].map((pi) => [pi, pi]);
    const lifetime = finals.findIndex((pi) => pi < RHO);
    const loss = d3.format(".2~p")(1 - finals[0] / target);
    return {
      text: `π₃ lasts ${count(lifetime, "generation")}. The first learner loses ${loss} of it.`,
      plots: [
        {
          x: { label: "parent's strength", domain: [0, top] },
          y: { label: "child's strength", domain: [0, top] },
          marks: [
            Plot.line(parents, { x: (pi) => pi, y: (pi) => pi, strokeDasharray: "1 4" }),
            Plot.line(parents, { x: (pi) => pi, y: map, stroke: color, strokeWidth: 2.5 }),
            Plot.line(staircase, { curve: "step-before", strokeWidth: 1 }),
            Plot.dot(staircase.slice(0, 1), { fill: "currentColor" }),
          ],
        },
        handedOn([slowest], top),
      ],
    };
  },
});
