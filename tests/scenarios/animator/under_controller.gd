extends "animator_scenario.gd"
## The animator as the controller drives it.


func test_a_model_faces_its_travel_under_a_turned_parent_whichever_way_it_was_made() -> void:
	add_ground()
	for file: String in [SAMPLE, VARIANTS + "facing_back.glb"]:
		var parent := Node3D.new()
		parent.rotation.y = 1.0
		add_child(parent)
		build_controlled(file)
		body.rotation.y = 0.7
		parent.add_child(body)
		controller.move_direction = Vector3.RIGHT
		await wait(1.5)
		var left := at("left_thigh") - at("right_thigh")
		check_between(left.cross(Vector3.UP).angle_to(Vector3.RIGHT), 0, 0.3, file.get_file())
		parent.free()


func test_it_does_not_run_on_the_spot_on_a_moving_platform() -> void:
	var platform := AnimatableBody3D.new()
	var deck := CollisionShape3D.new()
	deck.shape = BoxShape3D.new()
	platform.position.y = -0.5
	platform.add_child(deck)
	add_child(platform)
	var ride := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	ride.tween_property(platform, ^"position:x", 8.0, 4.0).set_delay(0.3)
	build_controlled(SAMPLE)
	add_child(body)
	await wait(1.0)
	var foot := body.to_local(at("left_foot"))
	for frame in 60:
		await frames(1)
		check_between(body.to_local(at("left_foot")).distance_to(foot), 0, 0.01, "foot")
	check_between(body.position.x, 3, 4, "distance carried")


func test_soles_rest_on_stairs() -> void:
	add_ground()
	for step in 8:
		add_box(Vector3(step * 0.3, 0, -2), Vector3(4, (step + 1) * 0.18, 2))
	build_controlled(SAMPLE)
	body.position = Vector3(-2, 0, 0)
	add_child(body)
	await wait(0.3)
	var ankle_height := at("left_foot").y
	animator.foot_ik = true
	controller.teleport(Vector3(0.9, 0.8, 0))
	await wait(1.5)
	for role: String in ["left_foot", "right_foot"]:
		var tread := ceilf(at(role).x / 0.3) * 0.18
		check_near(at(role).y - ankle_height, tread, 0.02, role)
	check_between(absf(at("left_foot").y - at("right_foot").y), 0.15, 0.21, "feet on two steps")


func test_the_body_takes_its_speed_from_a_swapped_model() -> void:
	add_ground()
	build_controlled(SAMPLE)
	add_child(body)
	controller.move_direction = Vector3.RIGHT
	await wait(0.5)
	model.queue_free()
	model = instance_of(VARIANTS + "facing_back.glb")
	model.scale *= 1.5
	body.add_child(model)
	await wait(1.0)
	check_near(controller.velocity.x, 1.5 * WALK_SPEED, 0.04, "speed")
	check(at("left_thigh").z < at("right_thigh").z, "it faces its travel")


func test_a_scene_with_a_profile_loads_on_a_thread() -> void:
	var path := "res://scenarios/animator/with_profile.tscn"
	ResourceLoader.load_threaded_request(path)
	var scene: PackedScene = ResourceLoader.load_threaded_get(path)
	body = scene.instantiate()
	animator = body.get_node("Animator")
	add_child(body)
	check_equal(report("clips")["idle"], "crouch_idle", "the profile's idle")
