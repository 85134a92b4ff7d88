extends CharacterScenario
## Jumps in trains and lifts, and the bodies on, under and beneath a character.


func test_a_jump_in_a_train_lands_where_it_began() -> void:
	for speed: float in [5.0, 30.0, -30.0]:
		for x: float in [0.0, 3.695]:
			var jump := await _jump_in_cabin(Vector3.RIGHT * speed, x)
			check_between(jump["drift"], 0.0, 0.03, "drift at %d m/s, from x = %.1f" % [speed, x])


func test_a_jump_in_a_lift_is_like_any_other() -> void:
	for speed: float in [-8.0, -5.0, 5.0, 8.0]:
		var jump := await _jump_in_cabin(Vector3.UP * speed, 0.0)
		check_near(jump["top"], 1.0, 0.03, "height at %d m/s" % speed)
		check_equal(jump["impacts"].size(), 1, "landings at %d m/s" % speed)
		check_near(jump["impacts"][0][0], 4.43, 0.3, "impact at %d m/s" % speed)


func test_a_wall_of_the_level_stops_a_jump_from_a_train() -> void:
	add_mover(Vector3(8, 0.5, 8), _speeding_up(Vector3.RIGHT * 10, Vector3.DOWN * 0.25))
	add_box(Vector3(23, 0.5, -5), Vector3(24, 9, 5))
	var body := add_body()
	await wait(3.0)
	body.jump_held = true
	await wait(0.6)
	check_near(body.position.x, 22.7, 0.02, "at the wall")
	check_near(body.velocity.x, 0.0, 0.1, "its speed")


func test_it_walks_with_another_on_its_head() -> void:
	add_ground()
	for ahead: float in [-0.1, 0.0, 0.1, 0.25]:
		var pair := [add_body(), add_body(Vector3(ahead, 2.2, 0))]
		for body: RustCharacterController in pair:
			body.collision_mask = 3
		await wait(1.5)
		pair[0].move_direction = Vector3.RIGHT
		await wait(2.0)
		check_between(pair[0].position.x, 2.0, 2.7, "metres, with the rider %.2f ahead" % ahead)
		pair.map(func(body: Node) -> void: body.free())


func test_a_light_prop_does_not_drag_it_along() -> void:
	add_ground()
	add_crate(Vector3.UP * 0.4, Vector3.ONE * 0.8, 1.0).collision_mask = 3
	var body := add_body(Vector3.UP * 0.85)
	await wait(0.8)
	body.move_direction = Vector3.RIGHT
	for moment in 25:
		check_between((await measure_velocity(body, 0.1)).x, -0.1, 1.8, "speed")


func test_the_bodies_beneath_it_are_no_obstacle_until_they_leave() -> void:
	add_ground()
	await spawn_player()
	var distance := rig.get_camera().global_position.distance_to(player.position)
	var shield := add_box(Vector3(-2, 0.1, -2), Vector3(2, 3, 2))
	shield.reparent(player)
	Input.action_press(&"move_forward")
	await wait(0.5)
	check_near((await measure_velocity(player)).distance_to(AHEAD * WALK_SPEED), 0, 0.05, "speed")
	var now := rig.get_camera().global_position.distance_to(player.position)
	check_near(now, distance, 0.05, "the camera's distance")
	shield.reparent(self)
	shield.position.z = player.position.z + 3
	await wait(2.0)
	check_near(shield.position.z - player.position.z, 2.3, 0.02, "stopped by it")


func test_it_stays_down_in_a_tunnel_whenever_it_stops() -> void:
	add_box(Vector3(-100, -1, -100), Vector3(100, 0, 100))
	add_box(Vector3(-2, 1.3, 1), Vector3(2, 2.3, 7))
	for ticks in range(190, 214):
		var body := add_body()
		body.crouch_held = true
		body.move_direction = AHEAD
		await frames(ticks)
		body.move_direction = Vector3.ZERO
		body.crouch_held = false
		await wait(0.5)
		check(body.is_crouching(), "after %d ticks" % ticks)
		body.free()


func test_bad_body_properties_do_no_harm() -> void:
	add_ground()
	var body := add_body()
	body.set(&"platform_on_leave", 9)
	body.up_direction = Vector3(NAN, 1, 0)
	body.move_direction = AHEAD
	await wait(1.0)
	check_one_warning(["up_direction", "NaN"])
	body.set(&"motion_mode", 9)
	await wait(1.0)
	check_between(body.position.z, 2.0, 2.7, "metres")


## It reaches its velocity evenly in two seconds.
func _speeding_up(velocity: Vector3, start := Vector3.ZERO) -> Callable:
	return func(time: float) -> Transform3D:
		var way := time * time / 4.0 if time < 2.0 else time - 1.0
		return Transform3D(Basis(), start + velocity * way)


func _jump_in_cabin(velocity: Vector3, x: float) -> Dictionary:
	var cabin := add_mover(Vector3(8, 0.5, 8), _speeding_up(velocity, Vector3.DOWN * 0.25))
	for side: float in [-4.25, 4.25]:
		var wall := box_collider(Vector3(0.5, 8, 8))
		wall.position.x = side
		cabin.add_child(wall)
	var body := add_body(Vector3.RIGHT * x)
	await wait(3.0)
	var start := cabin.to_local(body.position)
	var jump := {"top": 0.0, "impacts": record(body.landed)}
	body.jump_held = true
	for frame in 120:
		await frame_drawn
		jump["top"] = maxf(jump["top"], cabin.to_local(body.position).y - start.y)
	jump["drift"] = cabin.to_local(body.position).distance_to(start)
	body.free()
	cabin.free()
	return jump
