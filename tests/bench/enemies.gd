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
const WARM_UP_FRAMES := 90
const TIMED_FRAMES := 180
## Radians in each tick, which takes the player round the middle of the level.
const PLAYER_CURVE := 0.004

## The listeners stand in a square, this many metres apart.
const LISTENER_SPACING := 4.0
const LISTENER_COUNTS: Array[int] = [225, 2025]
const LOUDNESSES: Array[float] = [6.0, 12.0, 24.0]
const NOISES := 500

var _random := RandomNumberGenerator.new()
var _level: Level
var _hunting := 0


func _ready() -> void:
	var rounds := int(OS.get_cmdline_user_args()[0])
	_random.seed = 1
	_level = Level.new(REACH, Level.Ground.FLAT, _random)
	add_child(_level)
	_add_navigation()
	var costs := [[], []]
	var added := []
	for index in rounds:
		for turn in 2:
			var side := (index + turn) % 2
			costs[side].append(await _time_crowd(side == 1))
		added.append(100.0 * (costs[1][index] / costs[0][index] - 1.0))
	print("\nenemies: %d characters, median of %d rounds" % [COUNT, rounds])
	print("  wandering          %6.1f µs a character a frame" % _median(costs[0]))
	print("  with the kit       %6.1f µs, %d of them hunting" % [_median(costs[1]), _hunting])
	print(
		"  added              %6.0f %% (%.0f to %.0f)" % [_median(added), added.min(), added.max()]
	)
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


func _time_crowd(has_kit: bool) -> float:
	var crowd := Node3D.new()
	add_child(crowd)
	_random.seed = 2
	for index in COUNT:
		crowd.add_child(_make_enemy(has_kit))
	var enemies := crowd.get_children()
	var player: RustCharacterController = PLAYER.instantiate()
	player.player_controlled = false
	player.sprint_held = true
	player.get_node("Camera").free()
	player.get_node("Health").max_health = 1e9
	crowd.add_child(player)

	var started := 0
	for frame in WARM_UP_FRAMES + TIMED_FRAMES:
		if frame == WARM_UP_FRAMES:
			started = Time.get_ticks_usec()
		await get_tree().physics_frame
		player.move_direction = Vector3.BACK.rotated(Vector3.UP, frame * PLAYER_CURVE)
		for index in range(
			frame % FRAMES_PER_DECISION, 0 if has_kit else COUNT, FRAMES_PER_DECISION
		):
			enemies[index].move_direction = _random_way()
	var usec := Time.get_ticks_usec() - started
	if has_kit:
		_hunting = (
			enemies
			. filter(func(one: Node) -> bool: return one.get_node("Perception").is_alarmed())
			. size()
		)
	crowd.free()
	return float(usec) / TIMED_FRAMES / COUNT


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
