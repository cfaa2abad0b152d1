const shortened = (text) => (text.length > 40 ? `${text.slice(0, 40)}…` : text);

// An explorer: panels, the controls that redraw them, and a line that says what they show.
// `draw(state, width)` returns that line as `text`, and as `plots` the options of Plot.plot, or an
// element, for each panel. A panel's `tab` names it where the screen has room for only one,
// and a panel with none is always shown.
function explorer(id, { controls, presets = {}, constrain = () => ({}), panels, note, draw }) {
  const root = d3.select(`#${id}`).classed("explorer", true);
  const defaults = Object.fromEntries(controls.map((control) => [control.name, control.value]));
  const state = { ...defaults };
  controls.forEach(({ name }) => KNOWN_NAMES.add(name));

  const notice = root.append("p").attr("class", "notice").attr("role", "alert");
  const slots = addPanels(root, panels);
  const form = root.append("div").attr("class", "controls");
  const setters = {};
  for (const control of controls) {
    const moved = (value) => update({ [control.name]: value }, control.name);
    setters[control.name] = addControl(form, control, moved);
  }
  addButtons(root.append("div").attr("class", "presets"), Object.keys(presets), (name) =>
    update({ ...defaults, ...presets[name] }),
  );
  const status = root.append("p").attr("class", "status").attr("role", "status");
  if (note) root.append("p").attr("class", "note").text(note);

  function write(values) {
    for (const [name, value] of Object.entries(values)) state[name] = setters[name](value);
  }

  function show(values, moved) {
    write(values);
    write(constrain(state, moved));
    render();
  }

  function update(values, moved) {
    notice.text("");
    show(values, moved);
    remember(state);
  }

  // Show what the address asks for, and own up to any part of it that the controls cannot.
  function open(query) {
    const given = controls.filter(({ name }) => query.has(name));
    const asked = {};
    for (const { name, fromAddress = (value) => value } of given) {
      asked[name] = fromAddress(Number(query.get(name).trim() || NaN));
    }
    const numbers = Object.entries(asked).filter(([, value]) => Number.isFinite(value));
    show({ ...defaults, ...Object.fromEntries(numbers) });

    const changed = given.filter(({ name }) => !(Math.abs(state[name] - asked[name]) < 1e-9));
    const quoted = (name) => shortened(`${name}=${query.get(name)}`);
    const apology = ({ name, label, format = String }) =>
      `Cannot show “${quoted(name)}”, so “${label}” is ${format(state[name])}.`;
    const unknown = (name) => `Cannot show “${quoted(name)}”: no control has that name.`;
    const misplaced = (name) => `“${quoted(name)}” sets another explorer, and not this one.`;
    const remarks = changed.map(apology);
    if (root.node() === namedExplorer()) {
      const names = [...query.keys()];
      remarks.push(...names.filter(isStray).map(unknown));
      // An address that names this explorer, and sets only another, probably meant this one.
      const isNamed = location.hash === `#${id}`;
      if (isNamed && !given.length) remarks.push(...names.filter(explorerWith).map(misplaced));
    }
    notice.text(remarks.join(" "));
  }

  function render() {
    const width = d3.max(slots, (slot) => slot.clientWidth) || 320;
    const { text, plots } = draw(state, width);
    status.text(text);
    plots.forEach((plot, i) => {
      slots[i].replaceChildren(plot instanceof Element ? plot : picture(plot, width, panels[i]));
    });
  }

  const remember = followAddress(id, defaults, open);
  let drawnAt = root.node().clientWidth;
  new ResizeObserver(() => {
    if (root.node().clientWidth !== drawnAt) requestAnimationFrame(render);
    drawnAt = root.node().clientWidth;
  }).observe(root.node());
}

function picture(options, width, { title }) {
  const height = innerHeight < 760 && innerWidth > 600 ? 160 : 200; // two rows must fit a laptop
  const layout = { width, height, marginTop: 24, marginBottom: 38, marginLeft: 36 };
  const svg = Plot.plot({
    ...layout,
    style: { fontSize: "12px", overflow: "visible" },
    ...options,
  });
  svg.setAttribute("aria-hidden", true); // the status line says what the plots show
  const holder = d3.create("div").attr("role", "img").attr("aria-label", title).node();
  holder.append(svg);
  return holder;
}

function addButtons(row, names, pressed) {
  const buttons = row.selectAll("button").data(names).join("button").attr("type", "button");
  return buttons.text((name) => name).on("click", (_, name) => pressed(name));
}

// Return the element in which each panel is drawn.
function addPanels(root, panels) {
  const tabs = panels.flatMap((panel) => panel.tab ?? []);
  const buttons = addButtons(root.append("div").attr("class", "tabs"), tabs, choose);
  const boxes = root
    .append("div")
    .attr("class", "panels")
    .selectAll("div")
    .data(panels)
    .join("div");
  boxes.append("p").text((panel) => panel.title);

  function choose(tab) {
    buttons.attr("aria-pressed", (name) => name === tab);
    boxes.classed("behind", (panel) => (panel.tab ?? tab) !== tab);
  }

  choose(tabs[0]);
  return boxes.append("div").nodes();
}

// Return a function that sets the control, and gives back the value that it settled on.
function addControl(form, { name, label, checkbox, min, max, step = 1, format = String }, moved) {
  const row = form.append("label");
  row.append("span").text(label);
  const shown = row.append("span").attr("class", "value").attr("aria-hidden", true);
  const input = row.append("input").attr("name", name).node();

  if (checkbox) {
    input.type = "checkbox";
    input.addEventListener("input", () => moved(input.checked));
    return (value) => {
      input.checked = Boolean(value);
      return Number(input.checked);
    };
  }
  Object.assign(input, { type: "range", min, max, step });
  input.addEventListener("input", () => moved(input.valueAsNumber));
  return (value) => {
    input.value = value; // which clamps it, and rounds it to a step
    shown.text(format(input.valueAsNumber));
    input.setAttribute("aria-valuetext", shown.text());
    return input.valueAsNumber;
  };
}
