extends CharacterScenario
## The third-person camera, as it is on each drawn frame.


func _ready() -> void:
	add_ground()


func test_the_arm_shortens_at_a_wall_and_eases_out() -> void:
	await spawn_player()
	var arm: SpringArm3D = rig.find_children("*", "SpringArm3D", true, false)[0]
	check_near(arm.get_hit_length(), 4.0, 0.001, "in the open")
	var wall := add_box(Vector3(-5, 0, -2), Vector3(5, 6, -1.25))
	await frames(2)
	check_near(arm.get_hit_length(), 1.06, 0.02, "at the wall")
	check_between(_eye().z, -1.01, -0.9, "the camera is on the player's side")
	wall.free()
	await frames(2)
	check_between(_eye().distance_to(rig.global_position), 1.1, 2.2, "easing out")
	await wait(1.0)
	check_near(_eye().distance_to(rig.global_position), 4.0, 0.01, "back out")


func test_ignores_the_player_on_its_own_layer() -> void:
	make_player().collision_layer = 1
	rig.camera_height = 2.4
	rig.initial_pitch = 0.3
	add_child(player)
	await wait(0.2)
	check_near(_eye().distance_to(Vector3.UP * 2.4), 4.0, 0.01, "distance")


func test_stick_and_mouse_turn_within_the_limits() -> void:
	await spawn_player()
	rig.yaw = 0.0
	await tap(&"look_left", 0.5)
	check_near(rig.yaw, 1.5, 0.01, "yaw")
	move_mouse(Vector2(0, 5000))
	check_near(rig.pitch, -1.2, 0.001, "lowest pitch")
	await tap(&"look_up", 1.0)
	check_near(rig.pitch, 0.4, 0.001, "highest pitch")


func test_mouse_speed_ignores_the_stretch_and_a_hud() -> void:
	await spawn_player()
	var hud := Control.new()
	hud.size = Vector2(4000, 4000)
	add_child(hud)
	for factor: float in [0.5, 3.0, 1.0]:
		get_window().content_scale_factor = factor
		rig.yaw = 0.0
		move_mouse(Vector2(100, 0))
		check_near(rig.yaw, -0.3, 0.001, "yaw at a scale of %s" % factor)


func test_glides_between_ticks() -> void:
	Engine.physics_ticks_per_second = 20
	await spawn_player()
	Input.action_press(&"move_forward")
	await wait(1.0)
	for frame in 30:
		var velocity := await measure_velocity(rig.get_camera(), FRAME)
		check_near(velocity.z, WALK_SPEED, 0.1, "speed in one frame")


func test_never_inside_a_cramped_room() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	Engine.physics_ticks_per_second = 30
	for case: Array in [[0.3, 1.8, 0.0], [0.3, 1.8, 0.8], [0.2, 0.8, -0.6], [0.8, 4.0, 1.5]]:
		var origin := Vector3(case[1] * 8.0, 0, case[2] * 20.0)
		var room := AABB(origin - Vector3(1.2, 0, 1.2), Vector3(2.4, case[1] + 0.05, 2.4))
		for axis in 3:
			for side: int in [-1, 1]:
				var from := room.position
				from[axis] += room.size[axis] * side
				add_box(from, from + room.size)
		make_player().position = origin
		player.get_node("CollisionShape3D").shape = capsule(case[0], case[1])
		player.get_node("CollisionShape3D").position.y = case[1] / 2.0
		rig.shoulder_offset = case[2]
		add_child(player)
		await physics_access()
		Input.action_press(&"move_back")
		var outside := 0
		for frame in 400:
			if frame % 20 == 0:
				move_mouse(Vector2(random.randf_range(-900, 900), random.randf_range(-500, 500)))
			await frames(1)
			var view := rig.get_camera().get_camera_transform()
			for corner: Vector2 in [Vector2(-1, -1), Vector2(-1, 1), Vector2(1, -1), Vector2(1, 1)]:
				outside += int(
					not room.has_point(view * Vector3(corner.x * 0.07, corner.y * 0.04, -0.05))
				)
		check_equal(outside, 0, "corners of the picture in a wall, for %s" % [case])
		player.free()


func test_the_model_and_the_camera_glide_on_stairs() -> void:
	for step in 8:
		add_box(Vector3(-2, 0, 1 + step * 0.35), Vector3(2, 0.28 * (step + 1), 12))
	await spawn_player()
	rig.yaw = PI / 2.0
	for action: StringName in [&"move_left", &"move_right"]:
		Input.action_press(action)
		var jolts := Vector2.ZERO
		for frame in 240:
			var before := Vector2(model.global_position.y, _eye().y)
			await frames(1)
			jolts = jolts.max((Vector2(model.global_position.y, _eye().y) - before).abs())
		Input.action_release(action)
		check_between(maxf(jolts.x, jolts.y), 0.01, 0.05, "the largest rise or drop in a frame")


func test_keeps_a_camera_that_the_user_added() -> void:
	var own := Camera3D.new()
	make_player()
	rig.add_child(own)
	add_child(player)
	await wait(0.2)
	check(get_viewport().get_camera_3d() == own and own.global_position.z < -3.0, "it is moved")


func _eye() -> Vector3:
	return rig.get_camera().global_position
