extends Node3D
## Times the shooter kit for `cargo xtask bench enemies`. Its argument is the number of rounds.
## Enemies patrol, and hunt a player who runs among them. The same characters without the kit's
## nodes wander at the same pace. Both are moved and posed in every frame, as in `flat`.

const Level := preload("level.gd")
const ENEMY := preload("res://addons/rust_character/kit/enemy.tscn")
const PLAYER := preload("res://addons/rust_character/kit/player.tscn")
const KIT_NODES: Array[String] = ["Health", "Perception", "Navigator", "Brain", "Equipment"]

const COUNT := 200
const REACH := 40.0
const SPAWN_HEIGHT := 0.45
const PATROL_METRES := 10.0
const FRAMES_PER_DECISION := 60
const WARM_UP_FRAMES := 96
## The two crowds take turns this long, so that a change in the machine's speed hits both alike.
const TURN_FRAMES := 12
const TURNS_PER_ROUND := 15
## Radians in each tick, which takes the player round the middle of the level.
const PLAYER_CURVE := 0.004

## The listeners stand in a square, this many metres apart.
const LISTENER_SPACING := 4.0
const LISTENER_COUNTS: Array[int] = [225, 2025]
const LOUDNESSES: Array[float] = [6.0, 12.0, 24.0]
const NOISES := 500

var _random := RandomNumberGenerator.new()
var _level: Level


func _ready() -> void:
	var rounds := int(OS.get_cmdline_user_args()[0])
	_random.seed = 1
	_level = Level.new(REACH, Level.Ground.FLAT, _random)
	add_child(_level)
	_add_navigation()
	await _time_crowds(rounds)
	for count in LISTENER_COUNTS:
		_time_noises(count, rounds)
	get_tree().quit()


func _add_navigation() -> void:
	var mesh := NavigationMesh.new()
	mesh.filter_baking_aabb = AABB(Vector3.ZERO, Vector3.ZERO).grow(REACH + PATROL_METRES)
	var geometry := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, _level)
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)


func _time_crowds(rounds: int) -> void:
	var crowds := [_add_crowd(false), _add_crowd(true)]
	for crowd: Node in crowds:
		await _run(crowd, WARM_UP_FRAMES)
	var plain := []
	var with_kit := []
	var added := []
	for turn in rounds * TURNS_PER_ROUND:
		plain.append(await _run(crowds[0], TURN_FRAMES))
		with_kit.append(await _run(crowds[1], TURN_FRAMES))
		added.append(100.0 * (with_kit[turn] / plain[turn] - 1.0))
	var senses: Array[Node] = crowds[1].find_children("Perception", "", true, false)
	var hunting := senses.filter(func(one: Node) -> bool: return one.is_alarmed()).size()
	print("\nenemies: %d characters, median of %d turns" % [COUNT, added.size()])
	print("  wandering     %6.1f µs a character a frame" % _median(plain))
	print("  with the kit  %6.1f µs, %d of them hunting at the end" % [_median(with_kit), hunting])
	print("  added         %6.0f %%" % _median(added))
	for crowd: Node in crowds:
		crowd.free()


## Its last child is the player. Each crowd collides with the level and with itself.
func _add_crowd(has_kit: bool) -> Node:
	var crowd := Node3D.new()
	_random.seed = 2
	for index in COUNT:
		crowd.add_child(_make_enemy(has_kit))
	var player: RustCharacterController = PLAYER.instantiate()
	player.player_controlled = false
	player.sprint_held = true
	player.get_node("Camera").free()
	player.get_node("Health").max_health = 1e9
	if not has_kit:
		player.remove_from_group(&"player")
		player.get_node("Footsteps").run_loudness = 0.0
	crowd.add_child(player)
	for body: CharacterBody3D in crowd.get_children():
		body.collision_layer = 2 if has_kit else 4
		body.collision_mask = body.collision_layer | 1
		body.disable_mode = CollisionObject3D.DISABLE_MODE_KEEP_ACTIVE
	crowd.process_mode = PROCESS_MODE_DISABLED
	crowd.set_meta(&"frame", 0)
	add_child(crowd)
	return crowd


## Returns the microseconds for each character in each frame.
func _run(crowd: Node, frames: int) -> float:
	var bodies := crowd.get_children()
	var wanderers := 0 if bodies[0].has_node("Brain") else COUNT
	var first: int = crowd.get_meta(&"frame")
	crowd.set_meta(&"frame", first + frames)
	crowd.process_mode = PROCESS_MODE_INHERIT
	await get_tree().process_frame
	var started := Time.get_ticks_usec()
	for frame in range(first, first + frames):
		bodies[-1].move_direction = Vector3.BACK.rotated(Vector3.UP, frame * PLAYER_CURVE)
		for index in range(frame % FRAMES_PER_DECISION, wanderers, FRAMES_PER_DECISION):
			bodies[index].move_direction = _random_way()
		await get_tree().process_frame
	var usec := Time.get_ticks_usec() - started
	crowd.process_mode = PROCESS_MODE_DISABLED
	return float(usec) / frames / COUNT


func _make_enemy(has_kit: bool) -> Node:
	var enemy: RustCharacterController = ENEMY.instantiate()
	enemy.position = _level.random_spot() + Vector3.UP * SPAWN_HEIGHT
	enemy.lod_enabled = false
	enemy.get_node("Animator").lod_enabled = false
	enemy.get_node("Brain").patrol = [_random_way() * PATROL_METRES, _random_way() * PATROL_METRES]
	enemy.get_node("Brain").patrol_pause = 0.0
	if not has_kit:
		enemy.find_child("Sword").get_parent().hide()
		for part in KIT_NODES:
			enemy.get_node(part).free()
	return enemy


func _time_noises(count: int, rounds: int) -> void:
	var crowd := Node3D.new()
	add_child(crowd)
	var side := roundi(sqrt(count))
	for index in count:
		var listener := RustCharacterController.new()
		var cell := Vector3(index % side, 0, floori(float(index) / side))
		listener.position = (cell - Vector3(side - 1, 0, side - 1) / 2.0) * LISTENER_SPACING
		listener.player_controlled = false
		listener.add_child(RustCharacterPerception.new())
		crowd.add_child(listener)
	for loudness in LOUDNESSES:
		var costs := []
		var heard := 0
		for index in rounds:
			var started := Time.get_ticks_usec()
			for noise in NOISES:
				heard = RustCharacterPerception.make_noise(Vector3.ZERO, loudness, null)
			costs.append(float(Time.get_ticks_usec() - started) / NOISES)
		print("  a noise that %3d of %4d hear %6.1f µs" % [heard, count, _median(costs)])
	crowd.free()


func _random_way() -> Vector3:
	return Vector3.FORWARD.rotated(Vector3.UP, _random.randf() * TAU)


static func _median(values: Array) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[floori(sorted.size() / 2.0)]
