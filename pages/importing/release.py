from pages.visit import Visit


def show(visit: Visit) -> None:
    pass
