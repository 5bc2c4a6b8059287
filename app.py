"""Signs the person in and builds the navigation for their roles."""

import gc

import streamlit as st
from starlette.middleware import Middleware

from core.errors import DemurError
from pages.navigation import show_app, show_sign_in
from pages.server.address import under_base_path
from pages.server.cookie import COOKIE_ROUTES, actor_in
from pages.server.guard import SameOriginOnly
from pages.server.health import HEALTH_ROUTES
from pages.server.memory import share_one_heap
from pages.server.process import lifespan, served_workspace
from pages.server.proxy import AsTheBrowserAsked
from pages.server.quiet_outages import NoErrorDialogs
from pages.server.routes import SCREEN_ROUTES
from pages.server.secure_cookies import SecureCookies
from pages.server.settings import streamlit_settings
from pages.server.warm_up import ahead_of_warming_up, skip_component_search
from pages.sign_on.settings import share_cookie_secret, sign_on_secrets
from pages.widgets.text import apply_style, notice


@ahead_of_warming_up()
def main() -> None:
    st.set_page_config(page_title="Demur", page_icon="⚖️", layout="wide")
    apply_style()
    workspace = served_workspace()
    try:
        actor = actor_in(st.context.cookies)
        if actor is None:
            show_sign_in(workspace)
        else:
            show_app(workspace, actor)
    except DemurError as error:
        notice("error", str(error))


# Given a function and not a script, Streamlit never runs a file in `pages/` by itself.
app = st.App(
    main,
    lifespan=lifespan,
    secrets=sign_on_secrets(),
    routes=under_base_path([*COOKIE_ROUTES, *HEALTH_ROUTES, *SCREEN_ROUTES]),
    middleware=[
        Middleware(each)
        for each in (AsTheBrowserAsked, SameOriginOnly, SecureCookies, NoErrorDialogs)
    ],
)

if __name__ == "__main__":
    gc.freeze()
    gc.enable()
    share_one_heap()
    skip_component_search()
    share_cookie_secret()
    app.run(config=streamlit_settings())
