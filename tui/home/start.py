from tui.kit.page import Page


class StartScreen(Page):
    TITLE = "Start"
