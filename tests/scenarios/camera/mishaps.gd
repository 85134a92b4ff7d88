extends "../genres/genre_scenario.gd"
## Bad numbers and bad targets never reach the physics engine, and the camera recovers from them.

const NAN_VECTOR := Vector3(NAN, NAN, NAN)


func test_a_collider_that_was_nan() -> void:
	await spawn("third_person")
	# A disabled collider is measured, but the engine never sees it.
	var collider: CollisionShape3D = player.get_node("CollisionShape3D")
	collider.disabled = true
	player.auto_step = false
	collider.transform = Transform3D(Basis(NAN_VECTOR, NAN_VECTOR, NAN_VECTOR), NAN_VECTOR)
	await _measure_again()
	collider.transform = Transform3D(Basis.IDENTITY, Vector3.UP * 0.9)
	await _measure_again()
	await _check_recovery()


func test_a_target_that_was_nan() -> void:
	var target := Node3D.new()
	target.basis = Basis(NAN_VECTOR, NAN_VECTOR, NAN_VECTOR)
	rig = RustCharacterCamera.new()
	rig.target = target
	add_child(target)
	add_child(rig)
	await frames(3)
	target.basis = Basis.IDENTITY
	await _check_recovery()


func test_a_mouse_event_that_is_nan() -> void:
	await spawn("third_person")
	move_mouse(Vector2(NAN, NAN))
	await _check_recovery()


func test_time_that_runs_backwards() -> void:
	await spawn("third_person")
	rig.ease_out_time = 0.0
	Engine.time_scale = -1.0
	await frames(3)
	check(rig.get_camera().global_transform.is_finite(), "the view meanwhile")
	Engine.time_scale = 1.0
	await _check_recovery()


func test_a_rig_that_a_script_moved_to_nan() -> void:
	add_box(Vector3(-9, 2, -9), Vector3(9, 2.1, 9))
	await spawn("third_person")
	rig.camera_height = 2.5
	rig.position = NAN_VECTOR
	await frames(1)
	await tick_if_threaded()
	check_between(rig.get_camera().global_position.y, 1.5, 2.0, "its height under a ceiling")


func test_a_rig_told_to_follow_its_own_parts() -> void:
	await spawn("third_person")
	for part: Node3D in [rig, rig.get_camera()]:
		rig.target = part
		await _check_recovery()
	check_one_warning(["target", "itself"])


func test_a_setting_that_keeps_going_wrong_warns_once() -> void:
	await spawn("third_person")
	for frame in 5:
		rig.distance = -1.0 - frame
	check_one_warning(["distance", "-1"])


func _measure_again() -> void:
	player.add_child(Node.new())
	player.facing = AHEAD
	await frames(3)


func _check_recovery() -> void:
	await wait(1.0)
	var eye := rig.get_camera().global_position
	check_near(eye.distance_to(Vector3.UP * 1.5), 4.0, 0.01, "the camera's distance")
