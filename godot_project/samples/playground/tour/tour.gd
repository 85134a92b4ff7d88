extends Node
## Takes the player round the playground, and prints what was measured on each leg.
## An obstacle's origin is at its foot, and the way over it is along its own -Z.

const Pilot := preload("pilot.gd")
const MENU := "res://samples/menu/menu.tscn"
## The menu lists the samples of the genres first.
const GENRE_SAMPLES := 6
const GHOST := preload("res://addons/rust_character/scenes/third_person.tscn")

const TERRACE_HEIGHT := 1.2
const TOWER_HEIGHT := 3.6
const TAP_SECONDS := 0.05
## Metres within which two places count as the same.
const CLOSE := 0.05

var _passed := 0
var _failed := 0

@onready var _pilot: Pilot = $Pilot
@onready var _player := _pilot.player
@onready var _start := _player.global_position


func _ready() -> void:
	# The patrol crosses several legs, and must not stand in their way.
	var npc: RustCharacterController = _find("Npc")
	npc.add_collision_exception_with(_player)
	_player.add_collision_exception_with(npc)

	await _walk_and_sprint()
	await _jump()
	await _fight()
	for obstacle: String in [
		"LowStairs", "NarrowStairs", "TallStairs", "GentleSlope", "SteepSlope"
	]:
		await _climb(obstacle)
	await _try_to_climb("TooHighSteps")
	await _try_to_climb("TooSteepSlope")
	await _cross("Crest", 5.5)
	await _cross("LowCeiling", 3.5)
	await _escape_the_crevice()
	await _go_in_and_out("AcuteCorner")
	await _walk_off_the_ledge()
	await _ride_the_lift()
	await _ride("SlidingPlatform", 5.0)
	await _ride("Turntable", 4.5)
	await _get_shoved()
	await _push_crates()
	await _bounce_onto_the_tower()
	await _jump_in_low_gravity()
	await _visit_the_planet()
	await _fall_off_the_world()
	await _race_a_ghost()
	await _watch_the_npc()
	await _visit_the_genres()
	print("%d passed, %d failed" % [_passed, _failed])
	get_tree().quit(1 if _failed else 0)


func _walk_and_sprint() -> void:
	await _pilot.start_at(_start)
	var walk := await _speed_towards(Vector3.FORWARD)
	Input.action_press(&"sprint")
	var run := await _speed_towards(Vector3.BACK)
	Input.action_release(&"sprint")
	var text := "walked at %.2f m/s and sprinted at %.2f m/s" % [walk, run]
	_report("Ground", walk > 1.0 and run > 1.5 * walk, text)


func _jump() -> void:
	var held := await _height_of_jump(_start, 0.6)
	var tapped := await _height_of_jump(_start, TAP_SECONDS)
	var is_right := absf(held - _player.jump_height) < CLOSE and tapped > 0.1 and tapped < 0.6
	_report("Jump", is_right, "rose %.2f m when held and %.2f m when tapped" % [held, tapped])


func _fight() -> void:
	await _pilot.start_at(_start)
	for action: StringName in [&"attack", &"sample_hit"]:
		await _pilot.hold(action, TAP_SECONDS)
		await _pilot.wait(2.0)
	var is_right := _pilot.states == ["attack", "idle", "flinch", "idle"]
	_report("Fight", is_right, "attacked, was hit, and went through " + ", ".join(_pilot.states))

	var states: Array[StringName] = []
	for press in 2:
		await _pilot.hold(&"sample_die", TAP_SECONDS)
		await _pilot.wait(2.0)
		states.append(_player.get_state_name())
	_report("Death", states == [&"dead", &"idle"], "was in state %s, then %s once revived" % states)


func _climb(obstacle: String) -> void:
	await _pilot.start_at(_along(obstacle, -1.0))
	await _pilot.walk_to(_along(obstacle, 3.6))
	var top := _player.global_position.y
	await _pilot.walk_to(_along(obstacle, -1.0))
	var bottom := _player.global_position.y
	var air := _pilot.seconds_airborne
	var is_right := absf(top - TERRACE_HEIGHT) < CLOSE and bottom < CLOSE and air == 0.0
	var text := "went %.2f m up and %.2f m down, with %.2f s in the air" % [top, top - bottom, air]
	_report(obstacle, is_right, text)


func _try_to_climb(obstacle: String) -> void:
	await _pilot.start_at(_along(obstacle, -1.0))
	await _pilot.walk_to(_along(obstacle, 2.0), 3.0)
	var short := -_metres_along(obstacle)
	var text := "was stopped %.2f m before it, and rose %.2f m" % [short, _pilot.highest]
	_report(obstacle, _pilot.highest < 0.15 and absf(short) < 0.5, text)


func _cross(obstacle: String, length: float) -> void:
	await _pilot.start_at(_along(obstacle, -1.0))
	await _pilot.walk_to(_along(obstacle, length))
	var metres := _metres_along(obstacle)
	var text := "went %.1f m across, with %.2f s in the air" % [metres, _pilot.seconds_airborne]
	_report(obstacle, metres > length - 0.5 and _pilot.seconds_airborne == 0.0, text)


func _go_in_and_out(obstacle: String) -> void:
	await _pilot.start_at(_along(obstacle, -0.7))
	await _pilot.walk_to(_along(obstacle, 5.0), 5.0)
	var depth := _metres_along(obstacle)
	await _pilot.walk_to(_along(obstacle, -0.7))
	var is_out := _metres_along(obstacle) < 0.0 and _player.is_on_floor()
	var text := "went %.1f m in and %.1f m back" % [depth, depth - _metres_along(obstacle)]
	_report(obstacle, depth > 1.0 and is_out, text)


func _escape_the_crevice() -> void:
	await _pilot.start_at(_along("Crevice", 2.0) + Vector3.UP)
	var wedged_at := _player.global_position.y
	await _pilot.walk_to(_along("Crevice", -0.7))
	var is_out := _metres_along("Crevice") < 0.0 and _player.is_on_floor()
	var text := "was dropped in, lodged at %.2f m, and walked %.1f m along it"
	_report("Crevice", is_out, text % [wedged_at, 2.0 - _metres_along("Crevice")])


func _walk_off_the_ledge() -> void:
	await _pilot.start_at(_along("Ledge", 1.0))
	await _pilot.walk_to(_along("Ledge", 4.0))
	var text := (
		"fell for %.2f s and landed at %.1f m/s" % [_pilot.seconds_airborne, _pilot.impact_speed]
	)
	_report("Ledge", _pilot.impact_speed > 4.0 and _player.global_position.y < CLOSE, text)


func _ride_the_lift() -> void:
	var lift := _find("Lift")
	var is_down := func() -> bool: return lift.global_position.y < TERRACE_HEIGHT + 0.01
	var is_up := func() -> bool: return lift.global_position.y > TOWER_HEIGHT - 0.01
	await _pilot.start_at(
		Vector3(lift.global_position.x, TERRACE_HEIGHT, lift.global_position.z + 1.7)
	)
	await _pilot.wait_until(is_up)
	await _pilot.wait_until(is_down)
	await _pilot.walk_to(lift.global_position)
	await _pilot.wait_until(is_up)
	await _pilot.walk_to(_find("WestTower").global_position)
	var height := _player.global_position.y
	var text := "stepped on, and stepped off %.2f m higher" % (height - TERRACE_HEIGHT)
	_report("Lift", absf(height - TOWER_HEIGHT) < CLOSE, text)


func _ride(obstacle: String, seconds: float) -> void:
	var platform := _find(obstacle)
	await _pilot.start_at(platform.to_global(Vector3(0.0, 0.1, 0.9)))
	# Platform and rider move at different moments of a tick, so compare them as they are drawn.
	await get_tree().process_frame
	var from := _player.global_position
	var spot := platform.to_local(from)
	var farthest := 0.0
	for tenth in roundi(seconds * 10.0):
		await _pilot.wait(0.1)
		farthest = maxf(farthest, from.distance_to(_player.global_position))
	await get_tree().process_frame
	var drift := spot.distance_to(platform.to_local(_player.global_position))
	var text := "was carried %.1f m away, and drifted %.3f m on it" % [farthest, drift]
	_report(obstacle, farthest > 1.0 and drift < CLOSE, text)


func _get_shoved() -> void:
	var wall := _find("MovingWall")
	var middle := 4.0
	await _pilot.wait_until(func() -> bool: return wall.position.z < middle - 1.5)
	await _pilot.start_at(Vector3(wall.position.x, 0.0, middle + 0.5))
	var from := _player.global_position
	await _pilot.wait(7.0)
	var metres := from.distance_to(_player.global_position)
	_report("MovingWall", metres > 2.0 and _player.is_on_floor(), "was pushed %.1f m" % metres)


func _push_crates() -> void:
	var light := await _metres_pushed("LightCrate")
	var heavy := await _metres_pushed("HeavyCrate")
	var text := "pushed the light one %.2f m and the heavy one %.2f m" % [light, heavy]
	_report("Crates", light > 1.0 and heavy < light / 4.0, text)


func _bounce_onto_the_tower() -> void:
	await _pilot.start_at(_along("JumpPad", -2.0))
	await _pilot.walk_to(_find("EastTower").global_position)
	var height := _player.global_position.y
	var text := "was thrown to %.1f m and landed at %.1f m" % [_pilot.highest, height]
	_report("JumpPad", absf(height - TOWER_HEIGHT) < CLOSE, text)


func _jump_in_low_gravity() -> void:
	await _height_of_jump(_start, 0.6)
	var outside := _pilot.seconds_airborne
	await _height_of_jump(_along("LowGravity", -1.0), 1.5)
	var inside := _pilot.seconds_airborne
	var text := "a jump lasted %.1f s, against %.1f s outside" % [inside, outside]
	_report("LowGravity", inside > 1.5 * outside, text)


func _visit_the_planet() -> void:
	var centre := _find("Planet").global_position
	await _pilot.start_at(_along("PadToPlanet", -1.5))
	await _pilot.walk_to(_along("PadToPlanet", 0.0), 0.9)
	await _pilot.wait_for_landing()
	await _pilot.wait(1.0)
	var tilt := rad_to_deg(_player.global_basis.y.angle_to(Vector3.UP))
	_report(
		"Planet", _player.is_on_floor() and tilt > 150.0, "landed on it, turned %d degrees" % tilt
	)

	await _pilot.walk_to(centre + Vector3(0.0, 0.0, 2.5), 6.0)
	await _pilot.wait_until(func() -> bool: return _player.global_position.y < CLOSE)
	await _pilot.wait(1.0)
	tilt = rad_to_deg(_player.global_basis.y.angle_to(Vector3.UP))
	var is_back := (
		_pilot.highest > centre.y - 1.0 and _player.global_position.y < CLOSE and tilt < 1.0
	)
	var text := "walked round to its pad, and ended %.1f m from it, turned %d degrees"
	_report("Planet", is_back, text % [_player.global_position.distance_to(centre), tilt])


func _fall_off_the_world() -> void:
	await _pilot.start_at(Vector3(0.0, 0.0, 9.0))
	await _pilot.walk_to(Vector3(0.0, 0.0, 12.0), 1.5)
	await _pilot.wait(3.0)
	var metres := _player.global_position.distance_to(_start)
	var text := (
		"fell for %.1f s, and was put %.2f m from the start" % [_pilot.seconds_airborne, metres]
	)
	_report("Edge", _pilot.seconds_airborne > 1.0 and metres < CLOSE, text)


func _race_a_ghost() -> void:
	await _pilot.start_at(_along("TallStairs", -1.0))
	var recorder := RustCharacterRecorder.new()
	_player.add_child(recorder)
	recorder.record()
	await _pilot.walk_to(_along("TallStairs", 3.6))
	await _pilot.hold(&"jump", 1.5)
	recorder.stop()

	var ghost: RustCharacterController = GHOST.instantiate()
	ghost.player_controlled = false
	$Playground.add_child(ghost)
	ghost.add_collision_exception_with(_player)
	_player.add_collision_exception_with(ghost)
	recorder.reparent(ghost)
	recorder.play()
	await recorder.finished
	var miss := ghost.global_position.distance_to(_player.global_position)
	ghost.queue_free()
	_report("Ghost", miss < CLOSE, "replayed a climb and a jump to within %.3f m" % miss)


func _watch_the_npc() -> void:
	var npc := _find("Npc")
	var metres := 0.0
	var highest := 0.0
	for second in 25:
		var from := npc.global_position
		await _pilot.wait(1.0)
		metres += from.distance_to(npc.global_position)
		highest = maxf(highest, npc.global_position.y)
	var text := "patrolled %.0f m, up to a height of %.2f m" % [metres, highest]
	_report("Npc", metres > 20.0 and absf(highest - TERRACE_HEIGHT) < CLOSE, text)


func _speed_towards(direction: Vector3) -> float:
	_pilot.steer(direction)
	await _pilot.wait(1.0)
	var from := _player.global_position
	await _pilot.wait(1.0)
	_pilot.steer(Vector3.ZERO)
	return from.distance_to(_player.global_position)


func _height_of_jump(from: Vector3, seconds_held: float) -> float:
	await _pilot.start_at(from)
	await _pilot.hold(&"jump", seconds_held)
	await _pilot.wait_for_landing()
	return _pilot.highest - from.y


func _metres_pushed(crate_name: String) -> float:
	var crate := _find(crate_name)
	var from := crate.global_position
	await _pilot.start_at(Vector3(from.x - 1.2, 0.0, from.z))
	await _pilot.walk_to(from + Vector3.RIGHT * 3.0, 3.0)
	return from.distance_to(crate.global_position)


func _find(node_name: String) -> Node3D:
	return $Playground.find_child(node_name)


func _along(obstacle: String, metres: float) -> Vector3:
	return _find(obstacle).to_global(Vector3.FORWARD * metres)


func _metres_along(obstacle: String) -> float:
	return -_find(obstacle).to_local(_player.global_position).z


func _visit_the_genres() -> void:
	_pilot.set_physics_process(false)
	$Playground.free()
	# The tour must outlive the changes of scene.
	get_tree().current_scene = null
	get_tree().change_scene_to_file(MENU)
	await get_tree().scene_changed
	for index in GENRE_SAMPLES:
		var button: Button = get_tree().current_scene.get_node("%List").get_child(index)
		var title := button.text
		button.pressed.emit()
		await get_tree().scene_changed
		var player: RustCharacterController = get_tree().current_scene.find_child("Player")
		var start := player.global_position
		await _pilot.hold_key(KEY_D, 0.5)
		var distance := player.global_position.distance_to(start)
		await _pilot.hold_key(KEY_F1, TAP_SECONDS)
		var is_back := get_tree().current_scene.scene_file_path == MENU
		_report(title, distance > 0.3 and is_back, "moved %.2f m, and went back" % distance)


func _report(leg: String, went_well: bool, what_happened: String) -> void:
	print("%s %-16s %s" % ["PASS" if went_well else "FAIL", leg, what_happened])
	if went_well:
		_passed += 1
	else:
		_failed += 1
