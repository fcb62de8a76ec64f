// Finding a node by name, and listing the members of what is selected.
parts.Finder = function ({model}) {
  const send = (action, more) => model.send_msg({action, ...more})
  const box = element("input", {type: "search", placeholder: "Find a node", ariaLabel: "Find a node"})
  const matches = element("div", {className: "matches", role: "listbox"})
  const heading = element("strong")
  const members = element("p", {className: "members"})
  const actions = element("div", {},
    element("button", {onclick: () => send("clear")}, "Clear selection"),
    element("button", {onclick: () => send("download")}, "Members as CSV"))
  const inspector = element("section", {className: "inspector", ariaLabel: "Selection"}, heading, members, actions)
  const choose = (node) => {
    send("choose", {node, text: box.value})
    model.text = box.value = ""
  }

  box.oninput = () => (model.text = box.value)
  onEnter(box, () => box.value && choose(null))
  follow(model, ["matches", "text"], () => {
    const found = model.matches?.map(([node, name]) =>
      element("button", {role: "option", onclick: () => choose(node)}, name))
    matches.hidden = !model.text || !found
    matches.replaceChildren(...(found?.length ? found : ["No node has that name."]))
  })
  follow(model, ["heading", "members"], () => {
    inspector.hidden = !model.heading
    heading.textContent = model.heading
    members.textContent = model.members
  })
  return element("div", {className: "finder"}, box, matches, inspector)
}
