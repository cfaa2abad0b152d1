// Fit each displayed formula to its column: break it where a typesetter would, then shrink it.
(() => {
  const RELATIONS = "=<>≈≤≥";

  // The operator or bracket that a node is, or that carries its exponent. MathJax names each glyph
  // by its code point.
  function symbol(node) {
    if (node.matches("mjx-msup, mjx-msub")) return symbol(node.firstElementChild);
    if (!node.matches("mjx-mo")) return null;
    const code = node.querySelector("mjx-c")?.className.match(/mjx-c([0-9A-F]+)/);
    return code ? String.fromCodePoint(Number.parseInt(code[1], 16)) : null;
  }

  const isGap = (node) => node?.querySelector(":scope > mjx-mspace")?.style.width === "2em";

  // Where a piece may start, from the best place to the worst. No piece starts inside brackets.
  const BREAKS = [
    (node) => isGap(node.previousElementSibling),
    (node) => RELATIONS.includes(symbol(node)),
    (node) => "+−".includes(symbol(node)) && node.getAttribute("space") === "3",
  ];

  // Nest the parent's children in pieces. The style sheet keeps a piece on one line if it can.
  function divide(parent, [startsPiece, ...worse]) {
    if (!startsPiece) return;
    const pieces = [];
    let depth = 0;
    for (const node of parent.children) {
      if (!pieces.length || (depth === 0 && startsPiece(node))) pieces.push([]);
      pieces.at(-1).push(node);
      if ("([⟨".includes(symbol(node))) depth++;
      if (")]⟩".includes(symbol(node))) depth--;
    }
    for (const nodes of pieces) {
      const piece = parent.appendChild(document.createElement("span"));
      piece.className = worse.length ? "piece" : "piece whole";
      piece.append(...nodes);
      divide(piece, worse);
    }
  }

  // SymPy's formulas, and tuples of them, come wrapped in one or two plain rows.
  function outermostRow(node) {
    const only = node.childElementCount === 1 && node.firstElementChild;
    return only && only.matches("mjx-mstyle, mjx-mrow") ? outermostRow(only) : node;
  }

  function shrink(container) {
    const formula = container.querySelector("mjx-math");
    formula.style.fontSize = "";
    const share = (container.clientWidth - 2) / formula.offsetWidth;
    if (container.clientWidth && share < 1) formula.style.fontSize = `${Math.max(share, 0.7)}em`;
  }

  addEventListener("DOMContentLoaded", async () => {
    await window.MathJax?.startup.promise;
    const resized = new ResizeObserver((entries) => {
      requestAnimationFrame(() => entries.forEach((entry) => shrink(entry.target)));
    });
    for (const container of document.querySelectorAll("article div.math mjx-container")) {
      divide(outermostRow(container.querySelector("mjx-math")), BREAKS);
      resized.observe(container);
    }
  });
})();
