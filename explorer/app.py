from netloupe_explorer.dashboard import dashboard

dashboard().servable()
