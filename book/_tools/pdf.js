// Replace the open page by the whole book: a title page, the contents, and every chapter.
async (names) => {
  const anchor = (url) => `${url.pathname.replace(/\W/g, "-")}-${url.hash.slice(1)}`;
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const title = document.querySelector(".navbar-brand .title").textContent;
  const contents = element("nav", { className: "chapters" });
  contents.append(element("h1", { textContent: "Contents" }));
  const chapters = [];
  const parts = {}; // each part's title, under the address of its first page
  for (const caption of document.querySelectorAll(".bd-docs-nav .caption")) {
    parts[caption.nextElementSibling.querySelector("a").href] = caption.textContent;
  }

  for (const name of names) {
    const url = new URL(`../${name}.html`, location);
    const html = await (await fetch(url)).text();
    const article = new DOMParser().parseFromString(html, "text/html").querySelector(".bd-article");
    const all = (selector) => [...article.querySelectorAll(selector)];
    all(".headerlink, .viewcode-link, .toctree-wrapper, script").forEach((e) => e.remove());
    // Checks and folded plotting code are left out, and folded solutions are opened.
    all(".tag_check, .tag_hide-input details").forEach((e) => e.remove());
    all("details").forEach((e) => (e.open = true));
    all("img").forEach((e) => (e.src = new URL(e.getAttribute("src"), url)));
    all("[id]").forEach((e) => (e.id = anchor(new URL(`#${e.id}`, url))));
    all("a[download]").forEach((e) => e.replaceWith(e.textContent));
    for (const link of all("a[href]")) {
      const target = new URL(link.getAttribute("href"), url);
      if (target.origin === url.origin) link.href = `#${anchor(target)}`;
    }
    article.id = anchor(url);
    const textContent = article.querySelector("h1").textContent;
    if (url.href in parts) contents.append(element("p", { textContent: parts[url.href] }));
    contents.append(element("a", { href: `#${article.id}`, textContent }));
    chapters.push(article);
  }

  const cover = element("div", { className: "cover" });
  cover.append(
    element("p", { textContent: title }),
    element("p", { textContent: "An independent companion to A Linear Network Theory of Iterated Learning" }),
  );
  const book = element("main", { className: "bd-content" });
  book.append(cover, contents, ...chapters);
  document.title = title;
  document.body.replaceChildren(book);
  await MathJax.typesetPromise();
  await Promise.all([...document.images].map((image) => image.decode()));
  await document.fonts.ready;
};
