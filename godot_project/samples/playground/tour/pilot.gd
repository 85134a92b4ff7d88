extends Node
## Plays a character as a person would, by pressing input actions, and records what it does.

const ARRIVAL_METRES := 0.15
const SETTLE_SECONDS := 0.5
const LONGEST_WAIT_SECONDS := 15.0

@export var player: RustCharacterController

## These describe the time since the last `start_at`.
var states: Array[String] = []
var seconds_airborne := 0.0
var highest := 0.0
var impact_speed := 0.0


func _ready() -> void:
	player.landed.connect(_on_landed)
	player.state_changed.connect(_on_state_changed)


func _physics_process(delta: float) -> void:
	highest = maxf(highest, player.global_position.y)
	if not player.is_on_floor():
		seconds_airborne += delta


func start_at(point: Vector3) -> void:
	player.teleport(point)
	await wait(SETTLE_SECONDS)
	states.clear()
	seconds_airborne = 0.0
	highest = player.global_position.y
	impact_speed = 0.0


## Tilts the stick so that, seen from the camera, the character heads along `direction`.
func steer(direction: Vector3) -> void:
	var up := player.up_direction
	var right := get_viewport().get_camera_3d().global_basis.x.slide(up).normalized()
	var heading := direction.slide(up).normalized()
	_tilt(&"move_left", &"move_right", heading.dot(right))
	_tilt(&"move_forward", &"move_back", heading.dot(right.cross(up)))


## Heads for a point until it gets there or time is up, then stops.
func walk_to(point: Vector3, seconds := LONGEST_WAIT_SECONDS) -> void:
	for tick in _ticks_in(seconds):
		var to_point := (point - player.global_position).slide(player.up_direction)
		if to_point.length() < ARRIVAL_METRES:
			break
		steer(to_point)
		await get_tree().physics_frame
	steer(Vector3.ZERO)
	await wait(SETTLE_SECONDS)


func hold(action: StringName, seconds: float) -> void:
	Input.action_press(action)
	await wait(seconds)
	Input.action_release(action)


func hold_key(key: Key, seconds: float) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.physical_keycode = key
		event.pressed = pressed
		Input.parse_input_event(event)
		await wait(seconds)


func wait(seconds: float) -> void:
	for tick in _ticks_in(seconds):
		await get_tree().physics_frame


## Gives up after `LONGEST_WAIT_SECONDS`.
func wait_until(condition: Callable) -> void:
	for tick in _ticks_in(LONGEST_WAIT_SECONDS):
		if condition.call():
			return
		await get_tree().physics_frame


func wait_for_landing() -> void:
	impact_speed = 0.0
	await wait_until(func() -> bool: return impact_speed > 0.0)


func _on_state_changed(_from: StringName, to: StringName) -> void:
	states.append(String(to))


func _on_landed(speed: float) -> void:
	impact_speed = speed


func _tilt(negative: StringName, positive: StringName, amount: float) -> void:
	Input.action_release(negative)
	Input.action_release(positive)
	if not is_zero_approx(amount):
		Input.action_press(positive if amount > 0.0 else negative, absf(amount))


func _ticks_in(seconds: float) -> int:
	return roundi(seconds * Engine.physics_ticks_per_second)
