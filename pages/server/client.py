"""Who is at the other end."""

import ipaddress

import streamlit as st


def client_address() -> str:
    """The visitor's IP address, or "unknown" if a proxy named something else.

    The server has already put X-Forwarded-For in its place, if a trusted proxy sent the request.
    """
    try:
        # Streamlit gives None for this machine.
        address = ipaddress.ip_address(st.context.ip_address or "127.0.0.1")
    except ValueError:
        return "unknown"
    return str(getattr(address, "ipv4_mapped", None) or address)
