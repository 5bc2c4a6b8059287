"""The HTTP server around Streamlit: its settings, guards, cookie and shared routes."""
