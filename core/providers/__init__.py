"""Ask one model one prompt through litellm, and keep the evidence."""
