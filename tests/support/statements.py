"""Each test has a new engine, which would compile the same SQL as the last one did."""


class _ByDialectName(dict):
    """SQLAlchemy's key starts with the engine's own dialect object. Here its name will do."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


_compiled = _ByDialectName()


def share_compiled_statements(engine):
    engine.update_execution_options(compiled_cache=_compiled)
