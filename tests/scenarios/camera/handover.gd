extends "../genres/genre_scenario.gd"
## The view and the mouse pass between characters, genres and menus.


func test_the_mouse_goes_with_the_control() -> void:
	await spawn("third_person")
	var first := player
	var first_rig := rig
	make_player().player_controlled = false
	player.position.x = 3.0
	add_child(player)
	for turn: Array in [[first, player, rig], [player, first, first_rig]]:
		turn[0].player_controlled = false
		turn[1].player_controlled = true
		await frames(2)
		check(turn[2].get_camera().current and _turns(turn[2]), "the new player looks around")


func test_a_respawned_player_keeps_the_mouse() -> void:
	await spawn("third_person")
	var old := player
	await spawn("third_person", Vector3(3, 0, 0))
	old.free()
	check(_turns(rig), "the new player looks around")


func test_a_pause_frees_the_mouse_until_it_ends() -> void:
	await spawn("third_person")
	for escapes: bool in [false, true]:
		if escapes:
			await tap_key(KEY_ESCAPE)
		get_tree().paused = true
		await frames(2)
		check_equal(Input.mouse_mode, Input.MOUSE_MODE_VISIBLE, "the mouse in the pause")
		check(not _turns(rig), "the view is still")
		get_tree().paused = false
		await frames(1)
		check(_turns(rig), "the view turns afterwards")


func test_angles_set_with_a_new_genre_are_kept() -> void:
	await spawn("third_person")
	player.apply_preset(preset_of("first_person"))
	rig.yaw = 1.0
	rig.pitch = 0.7
	await frames(3)
	check(Vector2(rig.yaw, rig.pitch).is_equal_approx(Vector2(1.0, 0.7)), "the angles")
	rig.yaw = 2.0
	player.apply_preset(preset_of("isometric"))
	await frames(3)
	check_near(rig.yaw, rig.initial_yaw, 0.001, "yaw when the preset comes last")


func test_a_former_target_is_an_obstacle() -> void:
	await spawn("third_person")
	var wall := add_box(Vector3(-5, 0, -2), Vector3(5, 6, -1.25))
	for target: Node3D in [wall, null]:
		rig.target = target
		await frames(2)
	await tick_if_threaded()
	check_between(rig.get_camera().global_position.z, -1.01, -0.9, "the camera's z")


func test_first_person_looks_the_way_of_a_new_target() -> void:
	await spawn("first_person")
	var other := add_body(Vector3(3, 0, 0))
	await frames(2)
	other.facing = Vector3.RIGHT
	await frames(2)
	rig.target = other
	await frames(2)
	check_along(view(), Vector3.RIGHT, "the view")


func test_a_duplicate_takes_the_view_only_as_a_player() -> void:
	await spawn("third_person")
	for is_player: bool in [false, true]:
		var twin: RustCharacterController = player.duplicate()
		twin.player_controlled = is_player
		add_child(twin)
		await frames(2)
		var owner_of_view := twin if is_player else player
		check(owner_of_view.is_ancestor_of(get_viewport().get_camera_3d()), "the view's owner")


func test_a_duplicate_of_a_first_person_player_is_seen() -> void:
	await spawn("first_person")
	var twin: RustCharacterController = player.duplicate()
	twin.player_controlled = false
	twin.position.z = -3.0
	add_child(twin)
	await frames(2)
	for mesh: MeshInstance3D in twin.find_children("*", "MeshInstance3D", true, false):
		check_equal(mesh.layers, 1, "the layers of " + mesh.name)
	var camera: Camera3D = twin.find_children("*", "Camera3D", true, false)[0]
	check_equal(camera.cull_mask, 0xFFFFF, "what its own camera sees")


func _turns(camera: RustCharacterCamera) -> bool:
	var yaw := camera.yaw
	move_mouse(Vector2(100, 0))
	return camera.yaw != yaw
