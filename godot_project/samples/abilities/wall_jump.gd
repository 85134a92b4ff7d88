extends RustCharacterAbility
## Slides slowly down a wall that the character is pushing against, and kicks off it on jump.

## How squarely the stick must point at the wall: the cosine of the angle.
const PUSHING := 0.3

@export_range(0.0, 10.0, 0.1, "suffix:m/s") var slide_speed := 2.0
@export_range(0.0, 20.0, 0.1, "suffix:m/s") var kick_speed := 5.0
@export_range(0.0, 20.0, 0.1, "suffix:m/s") var rise_speed := 9.0
## For this long after the kick, the stick cannot steer back into the wall.
@export_range(0.0, 1.0, 0.01, "suffix:s") var flight_seconds := 0.25

var _away := Vector3.ZERO
var _flight_left := 0.0


func _init() -> void:
	# It then sees a press before the controller does, so no air jump is spent on it.
	takes_over = true


func _can_start() -> bool:
	if not character.is_on_wall() or character.is_on_floor():
		return false
	_away = character.get_wall_normal().slide(character.up_direction).normalized()
	return character.wants_to_jump() or _is_pushing()


func _start() -> void:
	_flight_left = 0.0


func _tick(delta: float) -> bool:
	var up := character.up_direction
	var pull := character.get_gravity().dot(up) * character.gravity_scale
	var rise := character.velocity.dot(up) + pull * delta
	if _flight_left > 0.0:
		_flight_left -= delta
		character.velocity = _away * kick_speed + up * rise
		return _flight_left > 0.0 and not character.is_on_floor()
	if character.wants_to_jump():
		character.consume_jump(_away * kick_speed + up * rise_speed)
		character.facing = _away
		_flight_left = flight_seconds
		return true
	if not _can_start():
		return false
	character.velocity = character.velocity.slide(up) - _away + up * maxf(rise, -slide_speed)
	return true


func _save_state() -> Variant:
	return [_away, _flight_left] if active else []


func _load_state(state: Variant) -> void:
	if active:
		_away = state[0]
		_flight_left = state[1]


func _is_pushing() -> bool:
	return character.move_direction.dot(_away) < -PUSHING
