extends CharacterScenario
## Gravity areas, other ups, planets and floating.


func test_an_area_sets_the_gravity():
	add_ground()
	_add_area(Vector3.DOWN, 2.0)
	var body = add_body()
	await wait(0.2)
	body.jump_held = true
	await wait(1.0)
	check_near(body.position.y, 1.0, 0.02, "a second into a slow jump")
	check_near(body.velocity.y, 0.0, 0.05, "at its top")


func test_stairs_facing_and_camera_follow_any_up():
	for turn in [
		Basis(Vector3.BACK, PI / 2.0), Basis(Vector3.RIGHT, PI), Basis.from_euler(Vector3.ONE)
	]:
		basis = turn
		_add_area(-turn.y, 9.8)
		add_ground()
		for step in 4:
			add_box(Vector3(-2, 0, 1 + step * 0.3), Vector3(2, 0.2 * (step + 1), 9))
		make_player().up_direction = turn.y
		add_child(player)
		await tap(&"move_forward", 3.0)
		check(
			player.position.distance_to(Vector3(0, 0.8, 3.85)) < 0.1,
			"it is at %s" % player.position
		)
		check(model.global_basis.is_equal_approx(turn), "the model stands and faces ahead")
		check_near(rig.get_camera().global_basis.x.dot(turn.y), 0.0, 0.001, "the camera is level")
		Input.action_press(&"jump")
		await wait(0.45)
		Input.action_release(&"jump")
		check_near(player.position.y, 1.8, 0.02, "top of a jump")
		for child in get_children():
			child.free()


func test_walks_round_a_small_planet():
	var planet = SphereShape3D.new()
	planet.radius = 4.0
	add_solid(planet)
	var area = _add_area(Vector3.DOWN, 9.8)
	area.gravity_point = true
	area.gravity_point_center = Vector3.ZERO
	make_player().align_to_gravity = true
	player.position.y = 4.0
	add_child(player)
	var trace = watch(player)
	Input.action_press(&"move_forward")
	Input.action_press(&"sprint")
	await wait(10.2)
	check(trace.lowest < -3.99 and player.position.y > 3.8, "it goes all the way round")
	check_equal(trace.airborne_frames, 0, "frames airborne")
	check(model.global_basis.y.dot(player.position.normalized()) > 0.999, "it stands upright")
	check(rig.get_camera().global_basis.y.dot(player.up_direction) > 0.9, "so does the camera")


func test_a_flip_of_gravity_lands_on_the_ceiling():
	add_ground()
	add_box(Vector3(-9, 5, -9), Vector3(9, 6, 9))
	var body = add_body()
	body.align_to_gravity = true
	await wait(0.2)
	_add_area(Vector3.UP, 9.8)
	await wait(2.0)
	check(body.is_on_floor() and body.basis.y.y < -0.999, "it stands upside down")
	check_near(body.position.y, 5.0, 0.01, "height")


func test_floating_flies_where_the_camera_looks():
	make_player().motion_mode = CharacterBody3D.MOTION_MODE_FLOATING
	add_child(player)
	await wait(0.5)
	check_equal([player.position, player.get_state_name()], [Vector3.ZERO, &"idle"], "it hovers")
	var ways = {&"move_forward": -rig.global_basis.z, &"jump": Vector3.UP, &"crouch": Vector3.DOWN}
	for action in ways:
		await tap(action, 0.5)
		check_near(player.velocity.dot(ways[action]), WALK_SPEED, 0.01, action)


func _add_area(direction, strength):
	var area = Area3D.new()
	area.add_child(box_collider(Vector3.ONE * 60.0))
	area.collision_mask = 2
	area.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	area.gravity_direction = direction
	area.gravity = strength
	add_child(area)
	return area
