"""The list of tabs, and the bar that shows them."""

import importlib

import panel_material_ui as pmui

from netloupe_explorer.shell.view import View

TABS = ("Zoom", "Fit", "Flow", "Replicas", "Entropy", "Markov", "Schemes", "Compare")
# The three ways of changing scale. Fit, Flow and Replicas look closer at Zoom's layers.
VIEWS = ("Zoom", "Entropy", "Markov")
GROUP_STARTS = ("Entropy", "Markov", "Schemes")


def view_class(tab: str) -> type[View]:
    """A tab's module is imported when the tab is first opened, which keeps the first page quick."""
    found: type[View] = getattr(
        importlib.import_module(f"netloupe_explorer.tabs.{tab.lower()}"), f"{tab}View"
    )
    return found


def tab_menu() -> pmui.TabMenu:
    def selector(tab: str) -> str:
        return f"& .MuiTab-root:nth-of-type({TABS.index(tab) + 1})"

    view = {"fontSize": 16, "fontWeight": 700, "&:not(.Mui-selected)": {"color": "text.primary"}}
    rule = {"marginLeft": "4px", "paddingLeft": "14px", "boxShadow": "-11px 0 0 -10px var(--line)"}
    styles = {
        "& .MuiTab-root": {"fontSize": 13, "padding": "8px 8px 6px", "borderBottom": "2px solid transparent"},
        # Material's own underline is placed by measuring, and stays behind if the page is still loading.
        "& .MuiTabs-indicator": {"display": "none"},
        "& .MuiTab-root.Mui-selected": {"borderBottomColor": "currentColor"},
        ", ".join(map(selector, VIEWS)): view,
        ", ".join(map(selector, GROUP_STARTS)): rule,
    }
    return pmui.TabMenu(items=list(TABS), active=0, variant="scrollable", sx=styles)
