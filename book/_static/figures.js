// Let a reader open any figure over the whole screen, at a size at which its labels can be read.
addEventListener("DOMContentLoaded", () => {
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function enlarge(image) {
    const dialog = element("dialog", { className: "enlarged", ariaLabel: "Enlarged figure" });
    const view = element("div", { tabIndex: 0 });
    view.append(element("img", { src: image.src, alt: image.alt }));
    dialog.append(element("button", { type: "button", textContent: "Close" }), view);
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.appendChild(dialog).showModal();
  }

  for (const image of document.querySelectorAll("article figure img")) {
    const button = element("button", { type: "button", className: "enlarge" });
    button.addEventListener("click", () => enlarge(image));
    image.replaceWith(button);
    button.append(image, element("span", { textContent: "Enlarge" }));
  }
});
