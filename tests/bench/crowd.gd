extends Node3D
## Times whole frames of a wandering crowd for `cargo xtask bench`, and prints the result as JSON.
## Its arguments are `addon` or `gdscript`, and a scenario. With none, it lists the scenarios.

const Level := preload("level.gd")
const PlainCharacter := preload("plain_character.gd")
const MODEL := preload("res://addons/rust_character/character/character.glb")

## `reach` is half the width of the ground that the crowd starts on, in metres. `standing` is the
## share that never moves. Without `lod`, the addon too moves and poses everyone in every frame.
const DEFAULTS := {"count": 200, "reach": 40.0, "hills": false, "standing": 0.0, "lod": false}
const SCENARIOS := {
	"flat": {},
	"terrain": {"hills": true},
	"town": {"count": 600, "reach": 70.0, "standing": 0.33, "lod": true},
}

const WARM_UP_FRAMES := 60
const TIMED_FRAMES := 180
const POSE_CHECK_FRAMES := 10
const FRAMES_PER_DECISION := 60
const SPRINT_CHANCE := 0.4
const ATTACK_CHANCE := 0.08
const SPAWN_HEIGHT := 0.45
const WALKING_SPEED := 0.3

var _scenario: Dictionary
var _crowd: Array[CharacterBody3D] = []
var _random := RandomNumberGenerator.new()
var _capsule := CapsuleShape3D.new()


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	var result: Variant = SCENARIOS.keys()
	if arguments:
		_scenario = DEFAULTS.merged(SCENARIOS[arguments[1]], true)
		result = await _measure(_addon_character if arguments[0] == "addon" else PlainCharacter.new)
	print("RESULT ", JSON.stringify(result))
	get_tree().quit()


func _measure(new_character: Callable) -> Dictionary:
	var count: int = _scenario["count"]
	_random.seed = 1
	_capsule.radius = 0.3
	_capsule.height = 1.8
	var level := Level.new(_scenario["reach"], _scenario["hills"], _random)
	add_child(level)
	await _frames(1)

	var started := Time.get_ticks_usec()
	for index in count:
		_spawn(new_character.call(), level.random_spot() + Vector3.UP * SPAWN_HEIGHT)
	# Some setting up is put off until the first frames.
	await _frames(2)
	var spawn_usec := Time.get_ticks_usec() - started

	await _frames(WARM_UP_FRAMES)
	var starts := _crowd.map(func(body: Node3D) -> Vector3: return body.position)
	started = Time.get_ticks_usec()
	await _frames(TIMED_FRAMES)
	var timed_usec := Time.get_ticks_usec() - started
	var metres := 0.0
	for index in count:
		metres += _crowd[index].position.distance_to(starts[index])

	return {
		"count": count,
		"frame_usec": float(timed_usec) / TIMED_FRAMES / count,
		"spawn_usec": float(spawn_usec) / count,
		"metres": metres / count,
		"posed_percent": 100.0 * await _share_of_walkers_posed(),
	}


func _addon_character() -> CharacterBody3D:
	var character := RustCharacterController.new()
	character.player_controlled = false
	character.set(&"lod_enabled", _scenario["lod"])
	character.add_child(RustCharacterAnimator.new())
	return character


func _spawn(body: CharacterBody3D, at: Vector3) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = _capsule
	collider.position.y = _capsule.height / 2.0
	body.add_child(collider)
	var model := MODEL.instantiate()
	model.name = "Model"
	body.add_child(model)
	body.collision_layer = 2
	body.position = at
	add_child(body)
	_crowd.append(body)


## Each walker decides once a second, on a frame of its own.
func _frames(count: int) -> void:
	var walkers := roundi(_crowd.size() * (1.0 - _scenario["standing"]))
	for frame in count:
		await get_tree().physics_frame
		var first := Engine.get_physics_frames() % FRAMES_PER_DECISION
		for index in range(first, walkers, FRAMES_PER_DECISION):
			_decide(_crowd[index])


## Both kinds of character go by the same names.
func _decide(body: CharacterBody3D) -> void:
	var heading := Vector3.FORWARD.rotated(Vector3.UP, _random.randf() * TAU)
	body.set(&"move_direction", heading * _random.randf_range(0.6, 1.0))
	body.set(&"sprint_held", _random.randf() < SPRINT_CHANCE)
	if _random.randf() < ATTACK_CHANCE:
		body.call(&"attack", &"slash")


func _share_of_walkers_posed() -> float:
	var last_poses: Dictionary[Node, Transform3D] = {}
	var walking := 0
	var posed := 0
	for frame in POSE_CHECK_FRAMES:
		await _frames(1)
		for body in _crowd:
			var skeleton: Skeleton3D = body.get_node("Model/Rig/Skeleton3D")
			var pose := skeleton.get_bone_pose(skeleton.find_bone("Hips"))
			if last_poses.has(body) and body.velocity.length() > WALKING_SPEED:
				walking += 1
				posed += int(pose != last_poses[body])
			last_poses[body] = pose
	return float(posed) / maxi(walking, 1)
