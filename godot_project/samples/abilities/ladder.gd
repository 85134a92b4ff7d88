extends RustCharacterAbility
## Climbs any Area3D in the group `ladders` that can see the character. Its -Z points at the rungs.

## How squarely the stick must point at the ladder to take hold: the cosine of the angle.
const PUSHING := 0.5
## After letting go, it cannot take hold again for this long.
const RELEASE_SECONDS := 0.3

@export_range(0.0, 10.0, 0.1, "suffix:m/s") var climb_speed := 2.5
@export_range(0.0, 10.0, 0.1, "suffix:m/s") var leap_speed := 4.0
## One of the controller's `actions`, to play while it climbs.
@export var climb_action := &""

var _ladder: Area3D
var _wait_left := 0.0


func _init() -> void:
	takes_over = true
	blocks_lower = true
	priority = 1


func _can_start() -> bool:
	_wait_left -= get_physics_process_delta_time()
	for ladder: Area3D in get_tree().get_nodes_in_group(&"ladders"):
		if ladder.overlaps_body(character):
			_ladder = ladder
			return _wait_left <= 0.0 and _push() > PUSHING
	return false


func _tick(_delta: float) -> bool:
	if not is_instance_valid(_ladder) or not _ladder.overlaps_body(character):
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


func _push() -> float:
	return -character.move_direction.dot(_ladder.global_basis.z)
