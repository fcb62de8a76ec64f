// Tells the kernel that a notebook has shown the cell.
export function render({model, view}) {
  // Panel's notebook connection sends the kernel's own changes back to it, where they undo later ones.
  // A server's connection leaves them out, by this same test.
  const doc = view.model.document
  const patchOf = doc.create_json_patch.bind(doc)
  doc.create_json_patch = (events) => patchOf(events.filter((event) => event.sync))
  setTimeout(() => model.shown = true)
}
