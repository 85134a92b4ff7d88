extends "genre_scenario.gd"
## Presets, and changing genre while the game runs.

const CAMERA_DISTANCES := [4.0, 0.0, 6.0, 7.0, 9.0]

var _folder := DirAccess.create_temp("presets")


func test_each_scene_equals_its_preset() -> void:
	for genre in GENRES:
		var of_scene := _saved(make_player(scene_of(genre)))
		player.free()
		check_equal(make_player().apply_preset(preset_of(genre)), OK, genre)
		check_equal(_saved(player), of_scene, genre)
		player.free()


func test_the_first_frame_is_already_framed() -> void:
	for genre in GENRES:
		make_player(scene_of(genre)).transform = Transform3D(
			Basis(Vector3.UP, 1.0), Vector3(5, 0, 3)
		)
		add_child(player)
		var views: Array[Transform3D] = [get_viewport().get_camera_3d().global_transform]
		await frames(1)
		views.append(rig.get_camera().global_transform)
		await wait(0.5)
		var settled := rig.get_camera().global_transform
		for early in views:
			check_near(early.origin.distance_to(settled.origin), 0.0, 0.01, genre + ": drift")
			check_along(early.basis.z, settled.basis.z, genre + ": view")
		player.free()


func test_switching_in_every_order_while_moving() -> void:
	await spawn("third_person")
	send_key(KEY_D, true)
	for from in GENRES:
		for to in GENRES:
			player.teleport(Vector3.ZERO)
			player.apply_preset(preset_of(from))
			await wait(0.3)
			player.apply_preset(preset_of(to))
			await wait(1.0)
			_check_genre(to, "%s to %s: " % [from, to])
	send_key(KEY_D, false)


func test_a_switch_keeps_an_action_and_a_crouch() -> void:
	await spawn("third_person")
	var ends := record(player.action_ended)
	send_key(KEY_C, true)
	await frames(3)
	await click()
	player.apply_preset(preset_of("first_person"))
	await wait(1.0)
	check_equal(ends, [[&"slash", &"finished"]], "ends")
	send_key(KEY_C, false)
	await frames(2)
	check_near(player.get_node("CollisionShape3D").shape.height, 1.8, 0.0001, "standing height")


func test_a_file_as_people_save_it() -> void:
	await spawn("third_person")
	player.apply_preset(preset_of("side_view"))
	var clean := _saved(player)
	player.apply_preset(preset_of("isometric"))
	var untidy := "\ufeff// Mine.\r\n" + clean.replace("\n", " /* é */\r\n") + "// End."
	check_equal(player.apply_preset(_file_with(untidy)), OK, "result")
	check_equal(_saved(player), clean, "settings")


func test_a_faulty_file_changes_nothing() -> void:
	await spawn("platformer")
	var before := _saved(player)
	var faults := {
		"(movement: (walk_speed: 9),\r\ncamera: (distanse: 2))": "line 2",
		"(movement: (walk_speed: 9), camera: (distance: -1))": "`distance` cannot be -1",
		"(movement: (walk_speed: 9), input_rules: {Dead: {Jump: Switch}})": "revive",
		"": "line 1",
	}
	for text: String in faults:
		check_equal(player.apply_preset(_file_with(text)), ERR_INVALID_DATA, text)
		check_one_warning(["mine.ron", faults[text]])
	player.apply_preset(null)
	check_one_warning(["null"])
	check_equal(_saved(player), before, "settings")


func test_a_faulty_input_rule_changes_nothing() -> void:
	await spawn("platformer")
	player.set_input_rule("swimming", "jump", "switch")
	check_one_warning(["swimming"])
	player.input_rules = {"attack/jump": "buffer", "air/jump": "maybe"}
	check_one_warning(["maybe"])
	check_equal(player.input_rules, {"air/attack": "switch"}, "rules")


func test_a_missing_action_warns_once_and_the_rest_works() -> void:
	make_player()
	rig.input_aim = &"take_aim"
	add_child(player)
	await click(MOUSE_BUTTON_RIGHT)
	check_along(await velocity_with(KEY_W), AHEAD, "travel")
	check_one_warning(["take_aim", "Input Map"])


func _check_genre(genre: String, what: String) -> void:
	var camera := rig.get_camera()
	var is_first_person := genre == "first_person"
	check_along(player.velocity, camera.global_basis.x, what + "travel")
	check_near(player.velocity.length(), player.walk_speed, 0.01, what + "speed")
	var front := view() if is_first_person else player.velocity
	if genre == "isometric":
		front = (rig.get_aim_point() - player.position).slide(Vector3.UP)
	check_along(model.global_basis.z, front, what + "front")
	var arm := camera.global_position.distance_to(rig.global_position)
	check_near(arm, CAMERA_DISTANCES[GENRES.find(genre)], 0.01, what + "distance")
	check_equal(player.axis_lock_linear_z, genre == "side_view", what + "lock")
	var mesh: MeshInstance3D = model.find_children("*", "MeshInstance3D")[0]
	check_equal(mesh.layers & camera.cull_mask == 0, is_first_person, what + "hidden")
	var yaw := rig.yaw
	move_mouse(Vector2(10, 0))
	check_equal(rig.yaw == yaw, genre in ["side_view", "isometric"], what + "fixed view")


func _saved(character: RustCharacterController) -> String:
	var path := _folder.get_current_dir().path_join("saved.ron")
	check_equal(character.save_preset(path), OK, "saving")
	return FileAccess.get_file_as_string(path)


func _file_with(text: String) -> RustCharacterRon:
	var path := _folder.get_current_dir().path_join("mine.ron")
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
