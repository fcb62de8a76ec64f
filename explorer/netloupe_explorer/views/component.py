"""The base of the parts of the page that are written in JavaScript."""

from panel.custom import JSComponent


class Component(JSComponent):
    """Drawn by the function of its class's name among `parts`, in the page's scripts.

    The scripts and the stylesheet come once, with the page. As a component's own, Panel would send and
    compile them again for every instance.
    """

    _esm = "export const render = (context) => drawPart(context)"
