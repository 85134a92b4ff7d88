extends CharacterScenario
## What the third-person camera does about the level, a target and scripts. It starts behind -Z.


func _ready() -> void:
	add_ground()


func test_poles_and_rails_do_not_pull_it_in() -> void:
	for pole in 6:
		add_box(Vector3(-1 - pole * 1.5, 0, -1.1), Vector3(-1.12 - pole * 1.5, 4, -1.2))
	add_box(Vector3(-12, 2.2, -2), Vector3(-5, 2.3, -2.1))
	await spawn_player()
	Input.action_press(&"move_right")
	Input.action_press(&"sprint")
	check_between((await _distances(4.0)).min(), 3.99, 4.01, "the shortest arm")


func test_it_closes_in_before_a_wall_arrives() -> void:
	add_box(Vector3(-3, 0, -1), Vector3(-12, 6, -2))
	await spawn_player()
	Input.action_press(&"move_right")
	Input.action_press(&"sprint")
	var distances := await _distances(3.0)
	check_between(distances[-1], 0.7, 0.9, "in front of the wall")
	for frame in range(1, distances.size()):
		check_between(distances[frame - 1] - distances[frame], -0.1, 0.35, "a frame's change")


func test_a_wall_at_its_shoulder_leaves_it_its_distance() -> void:
	add_box(Vector3(-0.32, 0, -15), Vector3(-0.6, 4, 15))
	await spawn_player()
	rig.pitch = 0.0
	Input.action_press(&"aim")
	await wait(1.5)
	check_near(_eye().z, -2.0, 0.02, "behind")
	check_between(_eye().x, -0.08, 0.0, "aside")


func test_the_model_is_hidden_only_while_the_camera_is_in_it() -> void:
	var wall := add_box(Vector3(-9, 0, -0.31), Vector3(9, 4, -0.6))
	await spawn_player()
	var mesh: MeshInstance3D = model.find_children("*", "MeshInstance3D")[0]
	check_equal(mesh.layers & rig.get_camera().cull_mask, 0, "layers in view, at the wall")
	wall.free()
	await wait(1.0)
	check_equal(mesh.layers & rig.get_camera().cull_mask, 1, "layers in view, in the open")


func test_it_keeps_still_in_a_moving_cabin() -> void:
	Engine.physics_ticks_per_second = 50
	for speed: float in [-15.0, 15.0]:
		var path := func(time: float) -> Transform3D:
			var way := time * time / 4.0 if time < 2.0 else time - 1.0
			return Transform3D(Basis(), Vector3(0, 9.75, speed * way))
		var cabin := add_mover(Vector3(4, 0.5, 4), path)
		var wall := box_collider(Vector3(4, 9, 1))
		wall.position.z = -2.5
		cabin.add_child(wall)
		await spawn_player(Vector3.UP * 10)
		await wait(3.0)
		for frame in 60:
			await frame_drawn
			var behind := player.get_global_transform_interpolated().origin.z - _eye().z
			check_near(behind, 1.75, 0.02, "behind, at %d m/s" % speed)
		player.free()
		cabin.free()


func test_a_lock_target_and_the_character_are_both_in_the_picture() -> void:
	add_box(Vector3(-1, 0, -1), Vector3(1, 8, 1))
	await spawn_player(Vector3.UP * 8)
	var target := Node3D.new()
	add_child(target)
	player.lock_target = target
	for place: Vector3 in [Vector3(5, 14, 0), Vector3(-4, 0, 3), Vector3(0, 8, 9)]:
		target.position = place
		await wait(2.0)
		for point: Vector3 in [place, player.position + Vector3.UP]:
			check(rig.get_camera().is_position_in_frustum(point), "%s is in view" % point)
	for frame in 240:
		target.position = Vector3(0.5, 8, 6 - frame * 0.05)
		var yaw := rig.yaw
		await frame_drawn
		check_between(absf(angle_difference(yaw, rig.yaw)) / FRAME, 0, 4.5, "rad/s as it passes")


func test_other_players_are_no_obstacle_to_the_view() -> void:
	await spawn_player(Vector3(0, 0, -3.9))
	var other := player
	other.player_controlled = false
	await spawn_player()
	rig.pitch = 0.0
	await wait(1.0)
	check_near(_eye().z, -4.0, 0.01, "behind")
	rig.collision_mask = 3
	await frames(3)
	check_between(_eye().z, -3.5, -3.0, "behind, with their layer in its mask")


func test_a_new_area_finds_each_ready_player() -> void:
	var area := Area3D.new()
	area.add_child(box_collider(Vector3.ONE * 4))
	add_child(area)
	for genre: String in ["third_person", "first_person", "isometric", "platformer", "side_view"]:
		await spawn_player(Vector3.ZERO, THIRD_PERSON.replace("third_person", genre))
		check(area.overlaps_body(player), genre)
		player.free()


func test_damping_softens_a_jump() -> void:
	await spawn_player()
	rig.vertical_damping = 0.8
	var height := _eye().y
	Input.action_press(&"jump")
	await wait(0.25)
	check_between((_eye().y - height) / player.position.y, 0.1, 0.6, "the share of the rise")
	await wait(3.0)
	check_near(_eye().y, height, 0.01, "afterwards")


func test_scripts_set_the_view() -> void:
	await spawn_player()
	rig.distance = 6.0
	await wait(1.5)
	var saved := [rig.save_state(), _eye()]
	rig.distance = 2.0
	player.teleport(Vector3.ZERO, Vector3.RIGHT)
	rig.recenter()
	await wait(1.5)
	check_near(_eye().slide(Vector3.UP).normalized().x, -1.0, 0.001, "behind the new facing")
	check_equal(rig.load_state(saved[0]), OK, "the load")
	await frames(1)
	check_between(_eye().distance_to(saved[1]), 0.0, 0.01, "metres from the saved view")
	check_equal(rig.load_state(player.save_state()), ERR_INVALID_DATA, "other bytes")
	check_one_warning(["not loaded", "another kind"])


func test_it_can_look_while_a_script_steers() -> void:
	make_player().player_controlled = false
	rig.always_look = true
	add_child(player)
	await frames(3)
	var yaw := rig.yaw
	move_mouse(Vector2(100, 0))
	check_near(angle_difference(rig.yaw, yaw), 0.3, 0.001, "the turn")
	check(rig.get_camera().current, "it has the view")


func test_on_a_wander_it_is_never_inside_anything_and_jumps_only_to_keep_out() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var solids: Array[AABB] = []
	for index in 150:
		var size := Vector3(random.randf_range(0.2, 4), 5, random.randf_range(0.2, 4))
		var corner := Vector3(random.randf_range(-20, 20), 0, random.randf_range(-20, 20))
		var solid := AABB(corner, size if index % 3 == 0 else Vector3(0.1, 5, 0.1))
		if not solid.grow(1.0).has_point(Vector3.ZERO):
			solids.append(solid)
			add_box(solid.position, solid.end)
	await spawn_player()
	Input.action_press(&"move_forward")
	Input.action_press(&"sprint")
	var turn := 0.0
	var inside := 0
	var jumps := 0
	var distance := 0.0
	for frame in 7200:
		if frame % 60 == 0:
			turn = random.randf_range(-12, 12) if player.position.length() < 20 else 15.0
		move_mouse(Vector2(turn, 0))
		await frame_drawn
		var eye := _eye()
		inside += int(solids.any(func(solid: AABB) -> bool: return solid.grow(0.08).has_point(eye)))
		var gentle := rig.position + rig.position.direction_to(eye) * (distance - 0.5)
		var is_near := func(solid: AABB) -> bool: return solid.grow(0.31).has_point(gentle)
		jumps += int(rig.position.distance_to(eye) < distance - 0.5 and not solids.any(is_near))
		distance = rig.position.distance_to(eye)
	check_equal([inside, jumps], [0, 0], "frames inside, and needless jumps")


func _eye() -> Vector3:
	return rig.get_camera().global_position


func _distances(seconds: float) -> Array[float]:
	var distances: Array[float] = []
	for frame in roundi(seconds / FRAME):
		await frame_drawn
		distances.append(_eye().distance_to(rig.global_position))
	return distances
