"""The People page: members, roles and invitations."""
