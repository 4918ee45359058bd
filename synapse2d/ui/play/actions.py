"""The actions of play that keys and buttons share."""

import math

from synapse2d.city.places import PLACE_KINDS, Place, find_places, list_prop_places, list_room_places
from synapse2d.life.behavior.prop_reactions import PROP_REACTIONS, USABLE_PROP_KINDS
from synapse2d.play.clues import RareTrait
from synapse2d.play.replies import Answer
from synapse2d.play.suggestions import find_rare_agent
from synapse2d.play.viewport import get_city_rect, get_view_center
from synapse2d.session.place_picking import MIN_PROP_PICK_SCALE, frame_place
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.state import UiState


def go_to_place(state: UiState, place: Place) -> None:
    session = state.session
    state.close_dialog()
    session.deselect_agent()
    session.fly_to_position(*frame_place(session.camera, place))
    state.show_toast(f"{place.name}. {describe_place(place)}.")


def describe_place(place: Place) -> str:
    key_note = f", or press {get_key_label('use_prop')}" if place.kind in USABLE_PROP_KINDS else ""
    return place.description + key_note


def visit_place_kind(state: UiState, kind: str) -> None:
    """Go to the nearest place of `kind`. Repeating it there goes on to the next one."""
    pose = state.session.camera.target_pose
    city = state.session.world.city
    places = [place for place in find_places(city, PLACE_KINDS[kind].title) if place.kind == kind]
    distances = [math.dist((place.x, place.y), (pose.x, pose.y)) for place in places]
    index = distances.index(min(distances))
    go_to_place(state, places[(index + (distances[index] == 0)) % len(places)])


def visit_room(state: UiState, room_index: int) -> None:
    go_to_place(state, list_room_places(state.session.world.city)[room_index])


def visit_rare_trait(state: UiState, trait: RareTrait) -> None:
    """Show the part of the city in which an agent with `trait` is, without selecting it."""
    session = state.session
    token_id = find_rare_agent(session.roster, trait)
    if token_id is not None and session.get_position(token_id):
        state.close_dialog()
        session.deselect_agent()
        session.fly_to_agent(token_id)
        state.show_simulated_toast(f"{trait.title} is somewhere here. {session.world.describe(token_id)}.")


def use_central_prop(state: UiState) -> None:
    """Use the prop that is nearest to the center of the view, as a click on it would."""
    session = state.session
    center, rect = get_view_center(session), get_city_rect(session)
    props = (place for place in list_prop_places(session.world.city) if place.kind in USABLE_PROP_KINDS)
    place = min(props, key=lambda place: abs(complex(place.x, place.y) - center))
    is_in_view = rect.contains_point(*session.camera.world_to_screen(place.x, place.y))
    if not is_in_view or session.camera.scale < MIN_PROP_PICK_SCALE:
        state.show_simulated_toast(
            "Nothing here responds. Search for an arcade, a fountain, a bell, a crystal or a lantern."
        )
    elif place.kind == "cabinet":
        state.window_services.open_cabinet((place.x, place.y))
    else:
        state.play.use_prop(place)
        state.show_simulated_toast(f"{place.name}: {PROP_REACTIONS[place.kind].description}.")


def answer_gaze(state: UiState, answer: Answer) -> None:
    if state.session.selection.selected_token_id is None:
        state.show_simulated_toast("Nobody is looking at you. Click an agent, or press Tab and Enter.")
    else:
        state.play.answer_gaze(answer)


def start_search(state: UiState, difficulty_name: str) -> None:
    state.play.board.choose_search(difficulty_name)
    state.close_dialog()


def request_search_hint(state: UiState) -> None:
    """The hint is relative to the street, so a selected agent is released first."""
    board = state.play.board
    if not board.current_search:
        state.show_simulated_toast("Today's searches are solved. Tomorrow has three more.")
        return
    state.close_dialog()
    state.session.deselect_agent()
    board.request_hint()
