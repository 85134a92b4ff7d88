extends RustCharacterAbility
## Climbs any Area3D in the group `ladders` that can see the character. Its -Z points at the rungs.

## How squarely the stick must point at the ladder to take hold: the cosine of the angle.
const PUSHING := 0.5
## After letting go, it cannot take hold again for this long.
const RELEASE_SECONDS := 0.3
## An area takes this many physics frames to notice a character that a load has put into it.
const NOTICE_FRAMES := 3

@export_range(0.0, 10.0, 0.1, "suffix:m/s") var climb_speed := 2.5
@export_range(0.0, 10.0, 0.1, "suffix:m/s") var leap_speed := 4.0
## One of the controller's `actions`, to play while it climbs.
@export var climb_action := &""

var _ladder: Area3D
var _wait_left := 0.0
var _noticed_by_frame := 0


func _init() -> void:
	takes_over = true
	blocks_lower = true
	priority = 1


func _can_start() -> bool:
	_wait_left = maxf(_wait_left - get_physics_process_delta_time(), 0.0)
	for ladder: Area3D in get_tree().get_nodes_in_group(&"ladders"):
		if ladder.overlaps_body(character):
			_ladder = ladder
			return _wait_left <= 0.0 and _push() > PUSHING
	return false


func _tick(_delta: float) -> bool:
	if not is_instance_valid(_ladder) or not _is_within_reach():
		return false
	var inward := -_ladder.global_basis.z
	if character.wants_to_jump():
		character.consume_jump((character.up_direction - inward) * leap_speed)
		return false
	character.facing = inward
	# Leaning on the rungs carries it over the top.
	character.velocity = (
		(character.up_direction * _push() + inward * maxf(_push(), 0.0)) * climb_speed
	)
	if climb_action and _push() != 0.0 and character.get_action_name() != climb_action:
		character.play_action(climb_action)
	return _push() > 0.0 or not character.is_on_floor()


func _stop() -> void:
	_wait_left = RELEASE_SECONDS
	if character.get_action_name() == climb_action:
		character.stop_action()


## Objects are not saved, so the ladder goes by its path.
func _save_state() -> Variant:
	var holds_on := active and is_instance_valid(_ladder)
	return [_ladder.get_path() if holds_on else NodePath(), _wait_left]


func _load_state(state: Variant) -> void:
	var path: NodePath = state[0]
	_ladder = get_node_or_null(path) as Area3D
	_wait_left = state[1]
	if _ladder and not _ladder.overlaps_body(character):
		_noticed_by_frame = Engine.get_physics_frames() + NOTICE_FRAMES


func _is_within_reach() -> bool:
	return _ladder.overlaps_body(character) or Engine.get_physics_frames() <= _noticed_by_frame


func _push() -> float:
	return -character.move_direction.dot(_ladder.global_basis.z)
