// Bring to life every player on the page that is not yet running.
for (const player of document.querySelectorAll(".il-player:not([data-ready])")) {
  player.dataset.ready = "true";
  const { times, points, names, cells, palette } = JSON.parse(player.dataset.frames);
  const button = player.querySelector("button");
  const slider = player.querySelector("input");
  const clock = player.querySelector("span");
  const last = times.length - 1;
  let timer = null;

  const show = (frame) => {
    slider.value = frame;
    clock.textContent = `time ${times[frame]} τ`;
    slider.setAttribute("aria-valuetext", clock.textContent);
    player.querySelectorAll("polyline").forEach((trail, item) => {
      trail.setAttribute("points", points[item].slice(0, frame + 1).join(" "));
    });
    player.querySelectorAll("g").forEach((group, item) => {
      const [tie, dot, name] = group.children;
      tie.setAttribute("d", `M${points[item][frame]}L${names[frame][item]}`);
      dot.setAttribute("transform", `translate(${points[item][frame]})`);
      name.setAttribute("transform", `translate(${names[frame][item]})`);
    });
    player.querySelectorAll("rect").forEach((cell, place) => {
      cell.setAttribute("fill", palette[cells[frame][place]]);
    });
  };

  const pause = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  };

  const advance = () => {
    const frame = Number(slider.value);
    if (frame === last) pause();
    else show(frame + 1);
  };

  const play = () => {
    if (Number(slider.value) === last) show(0);
    button.textContent = "Pause";
    timer = setInterval(advance, 90);
  };

  button.onclick = () => (timer ? pause() : play());
  slider.oninput = () => {
    pause();
    show(Number(slider.value));
  };
  show(last);
}
