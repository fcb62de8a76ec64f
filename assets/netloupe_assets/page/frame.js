// Places the header, the sidebar and the tabs, over the empty frame that page.html shows while they load.
parts.Frame = function ({model}) {
  document.querySelector("#starting")?.remove()
  return element("div", {className: "whole"},
    model.get_child("header"),
    element("aside", {ariaLabel: "Network and settings"}, ...model.get_child("sidebar")),
    element("main", {}, ...model.get_child("main")))
}
