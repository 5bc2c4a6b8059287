import pytest
from playwright.sync_api import Error, expect


@pytest.fixture
def field(browser):
    """It matches an old field and a new one."""
    with browser.new_page() as page:
        page.set_content('<input value="new"><input value="old" id="old" hidden>')
        yield page.locator("input")


def drop_the_old_one_soon(field):
    field.page.evaluate("setTimeout(() => document.getElementById('old').remove(), 500)")


def test_a_check_waits_until_a_replaced_element_is_gone(field):
    drop_the_old_one_soon(field)
    expect(field).to_have_value("new")


def test_an_action_waits_too_and_is_done_once(field):
    drop_the_old_one_soon(field)
    field.press("x")
    assert field.input_value().count("x") == 1


def test_two_matches_that_stay_are_a_failure(field):
    with pytest.raises(AssertionError, match="resolved to 2 elements"):
        expect(field).to_have_value("new", timeout=300)
    with pytest.raises(Error, match="resolved to 2 elements"):
        field.click(timeout=300)
