// What is wrong on the page of the current notebook, as a list of "kind: text". Every cell must be drawn.
async () => {
  const { content: notebook, context } = jupyterapp.shell.currentWidget;
  // MathJax loads on first use, and then works through its queue in order.
  await notebook.rendermime.latexTypesetter.typeset(document.createElement("div"));

  const faults = [];
  const all = selector =>
    [...notebook.node.querySelectorAll(".jp-RenderedHTMLCommon")].flatMap(node => [
      ...node.querySelectorAll(selector),
    ]);

  for (const error of all("mjx-merror")) faults.push(`MathJax error: ${error.dataset.mjxError}`);
  // MathJax does not count an unknown macro as an error. It prints the name in red.
  for (const name of all('mjx-assistive-mml mtext[mathcolor="red"]'))
    faults.push(`undefined macro: ${name.textContent}`);

  for (const block of notebook.node.querySelectorAll(".jp-RenderedMarkdown, .jp-RenderedLatex")) {
    const prose = block.cloneNode(true);
    prose.querySelectorAll("mjx-container, code, pre").forEach(node => node.remove());
    for (const line of prose.textContent.split("\n")) {
      if (/\$|\\[a-zA-Z]/.test(line)) faults.push(`raw LaTeX: ${line}`);
      if (/\*\*|\]\(|`|\| *:?--/.test(line)) faults.push(`raw Markdown: ${line}`);
    }
  }

  const anchors = cells =>
    cells
      .filter(cell => cell.cell_type === "markdown")
      .flatMap(cell => [...[cell.source].flat().join("").matchAll(/^#+ (.*)$/gm)])
      .map(heading => heading[1].replaceAll(" ", "-"))
      .concat(cells.map(cell => `cell-id=${cell.id}`));

  for (const link of all("a[href]:not(.jp-InternalAnchorLink)")) {
    const href = link.getAttribute("href");
    if (href.startsWith("https://")) continue; // the tests use no network
    // JupyterLab has turned a relative link into the address of a file in the learner's folder.
    const { origin, pathname, hash } = new URL(link.href);
    const isFile = origin === location.origin && pathname.startsWith("/files/");
    const path = href.startsWith("#") ? context.path : isFile && decodeURIComponent(pathname.slice(7));
    const file = path && (await jupyterapp.serviceManager.contents.get(path).catch(() => null));
    if (!file || (hash && !anchors(file.content.cells ?? []).includes(decodeURIComponent(hash.slice(1)))))
      faults.push(`broken link: ${link.textContent}`);
  }
  return faults;
}
