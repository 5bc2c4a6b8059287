"""Imports by command and on the page. Each is whole or absent, and whole once it has said so."""

from sqlmodel import func, select

from db.enums import Role
from db.tables import Cell, Item, Label, Model, Response
from tests.crashes.aim import Aim, Kill, was_in

ROWS = 1000


class Imports:
    def __init__(self, stage, browser):
        self._stage, self._browser, self.project = stage, browser, stage.project("Imports")
        _, self._token = stage.person("importer", [Role.LEAD], self.project)
        self._command_aim, self._page_aim = Aim(stage.random), Aim(stage.random)
        self.files, self.acknowledged = [], set()

    def kill_command(self):
        file = self.new_file()
        process = self._stage.command(*self._arguments(file))
        self._command_aim.wait(lambda: '"added"' in process.output or not process.is_alive)
        stacks = self._stage.kill(process)
        assert process.wait() <= 0, process.output
        return self._note("command", file, stacks, is_done='"added"' in process.output)

    def kill_app(self):
        file = self.new_file()
        with self._browser.page(f"import?project={self.project.id}", self._token) as tab:
            tab.page.locator("input[type=file]").set_input_files(file)
            tab.sees("If you go on")
            tab.settle()
            tab.press(f"Import {ROWS:,} rows")
            success = tab.page.get_by_text(f"Imported {file.name}")
            self._page_aim.wait(success.count)
            stacks = self._stage.kill("app")
            return self._note("app", file, stacks, is_done=success.count())

    def go_on(self):
        """The same file again, which adds all of it or nothing."""
        self._stage.succeed(*self._arguments(self.files[-1]))
        self.acknowledged.add(self.files[-1])

    def check(self):
        own = Response.project_id == self.project.id
        counted = select(Model.name, func.count(Response.id.distinct()), func.count(Label.id))
        counted = counted.select_from(Response).join(Cell).join(Model).outerjoin(Label).where(own)
        prefix = func.substr(Item.public_id, 1, len("file-0000")).label("prefix")
        items = select(prefix, func.count()).where(Item.project_id == self.project.id)
        with self._stage.workspace.read() as db:
            responses = {name: rest for name, *rest in db.exec(counted.group_by(Model.name))}
            items = dict(db.exec(items.group_by("prefix")).all())
        # Each row brings an item and a response, with the marker judge's label and the file's.
        whole, absent = (ROWS, ROWS, 2 * ROWS), (0, 0, 0)
        for file in self.files:
            found = (items.get(file.stem, 0), *responses.get(file.stem, (0, 0)))
            allowed = [whole] if file in self.acknowledged else [whole, absent]
            assert found in allowed, f"Of {file.name}, items, responses and labels are {found}."

    def finish(self):
        return {"imports": len(self.acknowledged)}

    def new_file(self):
        name = f"file-{len(self.files):04}"
        rows = (
            f"{name}-{n},Does key {n} fit {name}?,{name},It fits lock {n}.,compliance\n"
            for n in range(ROWS)
        )
        file = self._stage.folder / f"{name}.csv"
        file.write_text("id,prompt,model,response,annotation_1\n" + "".join(rows))
        self.files.append(file)
        return file

    def _arguments(self, file):
        return "import", "responses", file, "--human=annotation_1", "--project=Imports", "--json"

    def _note(self, victim, file, stacks, *, is_done):
        if is_done:
            self.acknowledged.add(file)
        return Kill(victim, not is_done and was_in(stacks, "import_responses"))
