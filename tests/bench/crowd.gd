extends Node3D
## Times whole frames of a wandering crowd for `cargo xtask bench`, and prints the result as JSON.
## Its arguments are `addon`, `gdscript` or `engine`, and a scenario. With none, it lists them.
## After `turns`, it waits for a line of input every few frames.

const BareCrowd := preload("bare_crowd.gd")
const Level := preload("level.gd")
const PlainCharacter := preload("plain_character.gd")
const Stamina := preload("stamina.gd")
const MODEL := preload("res://addons/rust_character/character/character.glb")
const VARIANT := "res://variants/%s.glb"
const PLAYER := preload("res://addons/rust_character/scenes/third_person.tscn")
const ADVENTURE := preload("res://addons/rust_character/presets/adventure.ron")

## `reach` is half the width of the ground that the crowd starts on, in metres. `standing` is the
## share that never moves, and `attacks` the chance of an attack in each second. Without `lod`, the
## addon too moves and poses everyone in every frame. `animator` holds properties for the addon's.
const DEFAULTS := {
	"count": 200,
	"frames": 180,
	"reach": 40.0,
	"ground": Level.Ground.FLAT,
	"standing": 0.0,
	"attacks": 0.08,
	"lod": false,
	"mask": 1,
	"animator": {},
}
const SCENARIOS := {
	"flat": {},
	"terrain": {"ground": Level.Ground.HILLS},
	"town": {"count": 600, "reach": 70.0, "standing": 0.33, "lod": true},
	"few": {"count": 100},
	"many": {"count": 2000, "reach": 90.0, "frames": 60},
	"colliding": {"reach": 15.0, "mask": 3},
	"stairs": {"reach": 20.0, "ground": Level.Ground.STAIRS},
	"attacking": {"attacks": 1.0},
	"strafing": {"strafes": true},
	"ik": {"animator": {"foot_ik": true, "look_ik": true}},
	"tree": {"animator": {"always_run_tree": true}},
	"tracks": {"tracks": true},
	"rigs": {"rigs": ["mixamo", "unreal", "centimetres", "z_up", "minimal"]},
	"retargeted": {"rigs": ["stout", "tall", "fingers"]},
	"prepared": {"rigs": ["stout", "tall", "fingers"], "prepares": true},
	"layers": {"layer": true},
	"traversal": {"reach": 20.0, "jumps": true},
	"ragdolls": {"count": 100, "falls": true},
	"cuts": {"count": 600, "reach": 70.0, "standing": 0.33, "lod": true, "cuts": true},
	"waves": {"waves": 100},
	"calls": {"calls": true},
	"abilities": {"abilities": true},
	"player": {"count": 1, "reach": 10.0, "frames": 6000, "player": true},
}

const WARM_UP_FRAMES := 60
const TURNS := 20
const POSE_CHECK_FRAMES := 10
const FRAMES_PER_DECISION := 60
const SPRINT_CHANCE := 0.4
const JUMP_CHANCE := 0.3
const FALL_CHANCE := 0.1
const LOOKED_AT := Vector3(0, 2, 0)
## Radians in each tick for each m/s.
const CURVE := 0.002
const SPAWN_HEIGHT := 0.45
const WALKING_SPEED := 0.3
## From a model to this node.
const LISTENER := ^"../.."

var _scenario: Dictionary
var _crowd: Array[CharacterBody3D] = []
var _rigs: Array[PackedScene] = [MODEL]
var _random := RandomNumberGenerator.new()
var _new_character: Callable
var _level: Level
var _bare: BareCrowd
var _steps := 0
var _capsule := CapsuleShape3D.new()


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	var result: Variant = SCENARIOS.keys()
	if arguments:
		_scenario = DEFAULTS.merged(SCENARIOS[arguments[1]], true)
		_new_character = Callable(self, "_%s_character" % arguments[0])
		if arguments[0] == "engine":
			_bare = BareCrowd.new(_scenario["lod"])
			add_child(_bare)
		result = await _measure()
	print("RESULT ", JSON.stringify(result))
	get_tree().quit()


func _measure() -> Dictionary:
	var count: int = _scenario["count"]
	_random.seed = 1
	_capsule.radius = 0.3
	_capsule.height = 1.8
	_level = Level.new(_scenario["reach"], _scenario["ground"], _random)
	add_child(_level)
	await _frames(1)

	if _scenario.has("rigs"):
		var names: Array = _scenario["rigs"]
		_rigs.assign(names.map(func(rig: String) -> Resource: return load(VARIANT % rig)))
	if _scenario.has("prepares"):
		for rig in _rigs:
			RustCharacterAnimator.prepare(rig)
	var bytes := OS.get_static_memory_usage()
	var started := Time.get_ticks_usec()
	var first_usec := 0
	for index in count:
		_crowd.append(_spawn())
		if index == 0:
			first_usec = Time.get_ticks_usec() - started
	# Some setting up is put off until the first frames.
	await _frames(2)
	var spawn_usec := Time.get_ticks_usec() - started

	await _frames(WARM_UP_FRAMES)
	var starts := _crowd.map(func(body: Node3D) -> Vector3: return body.position)
	var timed_usec := 0
	var frame_usecs: Array[int] = []
	for frame: int in _scenario["frames"]:
		if frame % ceili(_scenario["frames"] / float(TURNS)) == 0:
			_wait_for_turn()
		var before := Time.get_ticks_usec()
		await _frames(1)
		frame_usecs.append(Time.get_ticks_usec() - before)
		timed_usec += frame_usecs[-1]
	_wait_for_turn()
	frame_usecs.sort()
	var metres := 0.0
	for index in count:
		metres += _crowd[index].position.distance_to(starts[index])

	return {
		"count": count,
		"frame_usec": float(timed_usec) / _scenario["frames"] / count,
		"median_msec": frame_usecs[frame_usecs.size() >> 1] / 1000.0,
		"worst_msec": frame_usecs[-1] / 1000.0,
		"first_msec": first_usec / 1000.0,
		"spawn_usec": float(spawn_usec) / count,
		"kilobytes": (OS.get_static_memory_usage() - bytes) / 1000.0 / count,
		"metres": metres / count,
		"steps": float(_steps) / count,
		"posed_percent": 100.0 * await _share_of_walkers_posed(),
	}


func _wait_for_turn() -> void:
	if "turns" in OS.get_cmdline_user_args():
		# An exported game buffers its standard output.
		printerr("WAITING")
		OS.read_string_from_stdin()


func _addon_character() -> CharacterBody3D:
	if _scenario.has("player"):
		var player: RustCharacterController = PLAYER.instantiate()
		player.input_enabled = false
		return player
	var character := RustCharacterController.new()
	character.player_controlled = false
	character.lod_enabled = _scenario["lod"]
	if _scenario.has("abilities"):
		character.add_child(Stamina.new())
	if _scenario.has("jumps"):
		character.apply_preset(ADVENTURE)
		character.walk_speed = 0.0
		character.run_speed = 0.0
	var animator := RustCharacterAnimator.new()
	if _scenario.has("layer"):
		animator.play_layer.call_deferred(&"torch", &"torch_hold", &"left_arm")
	animator.look_at_point(LOOKED_AT)
	for property: String in _scenario["animator"]:
		animator.set(property, _scenario["animator"][property])
	character.add_child(animator)
	return _with_parts(character, _rigs[_crowd.size() % _rigs.size()])


## It knows only the sample character, and has no IK.
func _gdscript_character() -> CharacterBody3D:
	var character := PlainCharacter.new()
	if _scenario.has("player"):
		character.add_camera()
	return _with_parts(character, MODEL)


func _engine_character() -> CharacterBody3D:
	return _with_parts(CharacterBody3D.new(), MODEL)


func _with_parts(body: CharacterBody3D, rig: PackedScene) -> CharacterBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = _capsule
	collider.position.y = _capsule.height / 2.0
	body.add_child(collider)
	var model := rig.instantiate()
	model.name = "Model"
	if _scenario.has("tracks"):
		_add_footstep_calls(model.get_node("AnimationPlayer") as AnimationPlayer)
	body.add_child(model)
	return body


## The models share their clips, so only the first one changes them.
func _add_footstep_calls(player: AnimationPlayer) -> void:
	for clip_name in player.get_animation_list():
		var clip := player.get_animation(clip_name)
		var is_gait := "walk" in clip_name or "run" in clip_name or "strafe" in clip_name
		if is_gait and clip.find_track(LISTENER, Animation.TYPE_METHOD) < 0:
			var track := clip.add_track(Animation.TYPE_METHOD)
			clip.track_set_path(track, LISTENER)
			for share: float in [0.25, 0.75]:
				clip.track_insert_key(track, share * clip.length, {"method": &"_step", "args": []})


func _step() -> void:
	_steps += 1


func _spawn() -> CharacterBody3D:
	var body: CharacterBody3D = _new_character.call()
	body.collision_layer = 2
	body.collision_mask = _scenario["mask"]
	body.position = _level.random_spot() + Vector3.UP * SPAWN_HEIGHT
	add_child(body)
	if _bare:
		_bare.add(body, _crowd.size() < _walker_count())
	return body


func _walker_count() -> int:
	var count: int = _scenario["count"]
	var standing: float = _scenario["standing"]
	return roundi(count * (1.0 - standing))


## Each walker decides once a second, on a frame of its own.
func _frames(count: int) -> void:
	var walkers := mini(_crowd.size(), _walker_count())
	for frame in count:
		await get_tree().physics_frame
		if _bare:
			continue
		var first := Engine.get_physics_frames() % FRAMES_PER_DECISION
		for index in range(first, walkers, FRAMES_PER_DECISION):
			_decide(_crowd[index])
		if _scenario.has("cuts") and first == 0:
			get_viewport().get_camera_3d().rotate_y(PI)
		for index: int in _scenario.get("waves", 0) if first == 0 and walkers > 0 else 0:
			_crowd[index].free()
			_crowd[index] = _spawn()
		if _scenario.has("calls"):
			_crowd.map(_steer)


## What a script that drives a character might ask and tell it on each tick.
func _steer(body: CharacterBody3D) -> void:
	if body.is_on_floor() and body.call(&"get_state_name") != &"dead":
		var heading: Vector3 = body.get(&"move_direction")
		body.set(&"move_direction", heading.rotated(Vector3.UP, body.velocity.length() * CURVE))
		body.set(&"sprint_held", body.get(&"sprint_held"))


## Both kinds of character go by the same names.
func _decide(body: CharacterBody3D) -> void:
	var heading := Vector3.FORWARD.rotated(Vector3.UP, _random.randf() * TAU)
	body.set(&"move_direction", heading * _random.randf_range(0.6, 1.0))
	body.set(&"sprint_held", _random.randf() < SPRINT_CHANCE)
	if _scenario.has("jumps"):
		body.set(&"jump_held", _random.randf() < JUMP_CHANCE)
	if _scenario.has("falls"):
		var falls := _random.randf() < FALL_CHANCE
		var ours := body as RustCharacterController
		if ours and not ours.get_up() and falls:
			ours.start_ragdoll(heading)
	if _scenario.has("strafes"):
		body.set(&"aim_direction", Vector3.FORWARD.rotated(Vector3.UP, _random.randf() * TAU))
	if _scenario.has("player") and body.position.length() > _scenario["reach"]:
		body.set(&"move_direction", -body.position.slide(Vector3.UP).normalized())
	if _random.randf() < _scenario["attacks"]:
		body.call(&"attack", &"slash")


func _share_of_walkers_posed() -> float:
	var last_poses: Dictionary[Node, Array] = {}
	var walking := 0
	var posed := 0
	for frame in POSE_CHECK_FRAMES:
		await _frames(1)
		for body in _crowd:
			var skeleton: Skeleton3D = body.find_children("*", "Skeleton3D", true, false)[0]
			var pose := range(skeleton.get_bone_count()).map(skeleton.get_bone_pose)
			if last_poses.has(body) and body.velocity.length() > WALKING_SPEED:
				walking += 1
				posed += int(pose != last_poses[body])
			last_poses[body] = pose
	return float(posed) / maxi(walking, 1)
