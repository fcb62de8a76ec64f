// Tells the kernel that a notebook has shown the cell, and mends two faults in Panel's notebook connection.
const isMessage = (event) => event.kind === "MessageSent"

function worthSending(events) {
  // The kernel's own changes would go back to it, and undo later ones. A server's connection omits them too.
  const own = events.filter((event) => event.sync)
  // The kernel's answer to a message makes it forget the changes that came before it in the same batch.
  return [...own.filter(isMessage), ...own.filter((event) => !isMessage(event))]
}

export function render({model, view}) {
  const doc = view.model.document
  const patchOf = doc.create_json_patch.bind(doc)
  doc.create_json_patch = (events) => patchOf(worthSending(events))
  setTimeout(() => model.shown = true)
}
