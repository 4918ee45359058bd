from PIL import Image

from synapse2d.files import get_pictures_directory
from tests.support.hud_queries import get_control_center, get_panel_text


def test_buttons_of_the_dossier_and_my_agents_save_cards(open_window):
    driver = open_window("--source", "demo:40", "--inspect", "seat:3")
    hud, state = driver.hud, driver.hud.state
    state.profile.pin_agents(state.origin, driver.session.roster, [1, 2, 4])

    def save_card(panel_name, button_name):
        previous_paths = set(get_pictures_directory().glob("synapse-*.png"))

        def find_saved_paths():
            paths = set(get_pictures_directory().glob("synapse-*.png")) - previous_paths
            return [path for path in paths if path.name in get_panel_text(hud, hud.panel_manager.toasts.name)]

        driver.advance_time(0.5)
        driver.click(*get_control_center(hud, panel_name, button_name))
        driver.wait_until(find_saved_paths)
        with Image.open(*find_saved_paths()) as image:
            assert image.size == (1200, 675)
            return image.tobytes()

    agent_card = save_card("Dossier", "Card")
    driver.press_keys("Escape", "i")
    assert save_card("My agents", "Save a card") != agent_card
