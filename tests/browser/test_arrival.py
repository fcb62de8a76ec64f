"""The batches that a notebook sends to its kernel."""

from netloupe_assets import page_file

BATCH = """async ([source, events]) => {
  const {render} = await import(URL.createObjectURL(new Blob([source], {type: "text/javascript"})))
  const doc = {create_json_patch: (sent) => sent.map((event) => event.name)}
  render({model: {}, view: {model: {document: doc}}})
  return doc.create_json_patch(events)
}"""


def test_the_kernels_own_changes_are_left_out_and_messages_go_first(browser):
    events = [
        {"name": "scrolled", "kind": "ModelChanged", "sync": True},
        {"name": "the kernel's", "kind": "ModelChanged", "sync": False},
        {"name": "clicked", "kind": "MessageSent", "sync": True},
    ]
    with browser.new_page() as page:
        assert page.evaluate(BATCH, [page_file("arrival.js"), events]) == ["clicked", "scrolled"]
