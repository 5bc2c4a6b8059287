"""Tables, connections, locks and migrations, alike on SQLite and PostgreSQL."""
