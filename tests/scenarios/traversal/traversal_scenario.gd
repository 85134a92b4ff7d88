extends CharacterScenario
## The base of the traversal tests: a scripted adventurer, and things to climb.

const ADVENTURE := "res://addons/rust_character/scenes/adventure.tscn"
const BODIES: Array[String] = ["", "res://variants/stout.glb", "res://variants/tall.glb"]

## The states that it has been in, in order.
var states: Array[StringName] = []


func spawn_hero(at := Vector3.ZERO, file := "") -> void:
	make_player(ADVENTURE)
	if file:
		model.free()
		model = load(file).instantiate()
		player.add_child(model)
	player.player_controlled = false
	player.lod_enabled = false
	player.position = at
	states.clear()
	player.state_changed.connect(func(_from: StringName, to: StringName) -> void: states.append(to))
	add_child(player)
	await wait(0.1)


## A body with no model, and the adventurer's settings.
func add_climber(at: Vector3, shape: Shape3D = capsule()) -> RustCharacterController:
	var body := add_body(at, shape)
	body.apply_preset(load("res://addons/rust_character/presets/adventure.ron"))
	return body


## It is climbed from -Z, and leans on a block.
func add_ladder(at: Vector3, height: float) -> RustCharacterLadder:
	add_box(at + Vector3(-2, 0, 0.05), at + Vector3(2, height, 4))
	return add_rungs(at, height)


func add_rungs(at: Vector3, height: float) -> RustCharacterLadder:
	var ladder := RustCharacterLadder.new()
	ladder.height = height
	ladder.position = at
	ladder.rotation.y = PI
	add_child(ladder)
	return ladder


func add_water(from: Vector3, to: Vector3) -> RustCharacterWater:
	var water := RustCharacterWater.new()
	var volume := CollisionShape3D.new()
	volume.shape = BoxShape3D.new()
	volume.shape.size = (to - from).abs()
	water.position = (from + to) / 2.0
	water.add_child(volume)
	add_child(water)
	return water


## Sends the player over floors that are linked in a row along Z. Each is its near and its far end.
func navigate(floors: Array, goal: Vector3) -> void:
	var mesh := NavigationMesh.new()
	for index in floors.size():
		var near: Vector3 = floors[index][0]
		var far: Vector3 = floors[index][1]
		var side := Vector3.RIGHT * 1.5
		mesh.vertices += PackedVector3Array([near - side, near + side, far + side, far - side])
		mesh.add_polygon(range(4 * index, 4 * index + 4))
		if index > 0:
			var link := NavigationLink3D.new()
			link.start_position = floors[index - 1][1] - AHEAD * 0.1
			link.end_position = near + AHEAD * 0.1
			add_child(link)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)
	var navigator := RustCharacterNavigator.new()
	player.add_child(navigator)
	var arrivals := record(navigator.arrived)
	OS.delay_msec(100)
	await wait(0.3)
	navigator.move_to(goal)
	await wait_until(func() -> bool: return not navigator.is_moving(), 20.0)
	check_equal(arrivals.size(), 1, "arrivals, after %s at %s" % [states, player.position])


func until_state(state: StringName, timeout := 3.0) -> bool:
	var holds := func() -> bool: return player.get_state_name() == state
	var has_come := await wait_until(holds, timeout)
	check(has_come, "it came to %s: %s, at %s" % [state, states, player.position])
	return has_come


func at(role: String) -> Vector3:
	var skeleton: Skeleton3D = model.find_children("*", "Skeleton3D", true, false)[0]
	var index := skeleton.find_bone(animator.get_setup_report().bones[role])
	return skeleton.global_transform * skeleton.get_bone_global_pose(index).origin


## Whether the collider is more than 2 cm deep in the level. Call it in a tick.
func is_buried(body: RustCharacterController) -> bool:
	var query := PhysicsTestMotionParameters3D.new()
	var result := PhysicsTestMotionResult3D.new()
	query.from = body.global_transform
	PhysicsServer3D.body_test_motion(body.get_rid(), query, result)
	return result.get_travel().length() > 0.02
