// The tabs' pages. Closed ones keep their size, so that going back to one repaints nothing.
parts.Pages = function ({model, el}) {
  const pages = model.get_child("pages").map((page) => element("div", {className: "page", role: "tabpanel"}, page))
  const show = () => pages.forEach((page, index) => page.classList.toggle("open", `${index}` === document.body.dataset.page))
  new MutationObserver(show).observe(document.body, {attributeFilter: ["data-page"]})
  show()
  el.append(...pages)
}
