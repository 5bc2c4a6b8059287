"""Single sign-on, through Streamlit's OIDC support."""
