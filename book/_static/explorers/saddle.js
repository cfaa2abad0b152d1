// The saddle explorer: one mode with λ = δ = 1, from a start that the reader chooses.
const REACH = 1.5; // the largest weight in view
const TRAINING = { duration: 8, step: 0.005 };

const weight = (name, value) => ({
  name,
  label: `initial weight ${name}`,
  min: -1.2,
  max: 1.2,
  step: 0.01,
  value,
  format: d3.format(".2f"),
});
const modeLoss = (pi) => (1 - pi) ** 2 / 2;

explorer("saddle-explorer", {
  controls: [weight("a", 0.8), weight("b", -0.78)],
  presets: {
    "Near the ridge": {},
    "On the ridge": { a: 0.8, b: -0.8 },
    Tiny: { a: 0.01, b: 0.01 },
    Large: { a: 1.2, b: 0 },
  },
  panels: [
    { title: "Deep: a saddle. Click to start elsewhere", tab: "Deep" },
    { title: "Shallow: a bowl", tab: "Shallow" },
    { title: "The learning curves" },
    { title: "The loss over time", tab: "Loss" },
  ],
  draw({ a, b }) {
    const deep = theory.descent(a, b, TRAINING).filter((_, epoch) => epoch % 8 === 0);
    const shallow = deep.map(({ t }) => ({ t, pi: theory.strength(t, 1, 1, a * b, 1) }));
    const arrival = (path) => path.find(({ pi }) => Math.abs(1 - pi) < 0.1)?.t.toFixed(1);
    const deepText = arrival(deep) ? `takes ${arrival(deep)} τ` : "is stuck at the saddle";
    return {
      text: `To come within 0.1 of its target, the shallow network takes ${arrival(shallow)} τ. The deep one ${deepText}.`,
      plots: [
        lossSurface(deep),
        bowl(shallow),
        overTime(deep, shallow, "strength", (pi) => pi, [-1.5, 1.5]),
        overTime(deep, shallow, "loss", modeLoss, [0, Math.max(0.6, modeLoss(a * b))]),
      ],
    };
  },
});
moveStartByPointer(document.querySelector("#saddle-explorer"));

// The shading is the loss, which is constant along each hyperbola ab = π.
function lossSurface(path) {
  const whole = [-REACH, REACH];
  const valley = (sign) => evenly(1 / REACH, REACH, 30).map((a) => [sign * a, sign / a]);
  const note = (text, a, b, look) => Plot.text([[a, b]], { text: [text], ...look });
  const downhill = ([x1, y1], [x2, y2]) => Plot.arrow([0], { x1, y1, x2, y2, headLength: 10 });
  return {
    x: { label: "weight a", domain: whole },
    y: { label: "weight b", domain: whole, ticks: 3 },
    marks: [
      [0.8, 0.6, 0.4, 0.2, 0.02, -0.2, -0.5, -1, -1.6].map(higherGround),
      [1, -1].map((sign) => Plot.line(valley(sign), { stroke: COLORS[1], strokeWidth: 2 })),
      [1, -1].map((sign) =>
        Plot.line(whole, { x: (a) => a, y: (a) => sign * a, strokeDasharray: "1 4" }),
      ),
      downhill([-0.75, 0.75], [-0.12, 0.12]),
      downhill([-0.12, -0.12], [-0.75, -0.75]),
      Plot.line(path, { x: "a", y: "b", stroke: COLORS[0], strokeWidth: 2.5, clip: true }),
      Plot.dot(path.slice(0, 1), { x: "a", y: "b", fill: COLORS[0], r: 5 }),
      note("ridge", -0.9, 1.25, { textAnchor: "start" }),
      note("stable", -0.78, 0.38, { textAnchor: "end" }),
      note("unstable", -0.7, -0.2, { textAnchor: "end" }),
      note("valley, ab = 1", -0.6, -1.25, { textAnchor: "start" }),
    ],
  };
}

// A faint mark over all the weights whose product is below `pi`. Laid on one another, they darken.
function higherGround(pi) {
  const look = { x: (a) => a, fill: "currentColor", fillOpacity: 0.045, clip: true };
  const edge = (a) => Math.max(-REACH, Math.min(REACH, pi / a));
  return [1, -1].map((side) => {
    const half = evenly(1e-4, REACH, 90).map((a) => side * a);
    return Plot.areaY(half, { ...look, y1: -side * REACH, y2: edge });
  });
}

function bowl(path) {
  const onBowl = { x: "pi", y: ({ pi }) => modeLoss(pi) };
  return {
    x: { label: "the one weight, which starts at ab", domain: [-REACH, 2.5] },
    y: { label: "loss", domain: [0, modeLoss(-REACH)], ticks: 3 },
    marks: [
      Plot.line(evenly(-REACH, 2.5, 60), { x: (pi) => pi, y: modeLoss, strokeOpacity: 0.5 }),
      Plot.line(path, { ...onBowl, stroke: COLORS[2], strokeWidth: 2.5 }),
      Plot.dot(path.slice(0, 1), { ...onBowl, fill: COLORS[2], r: 5 }),
    ],
  };
}

function overTime(deep, shallow, label, measure, domain) {
  const lines = [
    { name: "deep", path: deep, color: COLORS[0] },
    { name: "shallow", path: shallow, color: COLORS[2] },
  ];
  const y = ({ pi }) => measure(pi);
  const ends = lines.map((line) => ({ ...line, x: TRAINING.duration, y: y(line.path.at(-1)) }));
  return {
    x: { label: "time (τ)" },
    y: { label, domain, ticks: 4 },
    marginRight: 58,
    marks: [
      lines.map(({ path, color }) => Plot.line(path, { x: "t", y, stroke: color, strokeWidth: 2 })),
      marginLabels(ends),
    ],
  };
}

// A click on the surface, or a drag of the mouse, moves the two sliders. A finger still scrolls.
function moveStartByPointer(root) {
  const panel = root.querySelector(".panels > div > div");
  function move({ clientX, clientY }) {
    const svg = panel.querySelector("svg");
    const point = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    const start = { a: svg.scale("x").invert(point.x), b: svg.scale("y").invert(point.y) };
    for (const [name, value] of Object.entries(start)) {
      const slider = root.querySelector(`input[name=${name}]`);
      slider.value = value;
      slider.dispatchEvent(new Event("input"));
    }
  }
  panel.style.cursor = "crosshair";
  panel.addEventListener("click", move);
  panel.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1) move(event);
  });
}
