@tool
extends "editor_test.gd"
## The Make Character menu, and what is saved afterwards.

const SAMPLE_HEIGHT := 1.8


func test_each_genre_has_its_preset() -> void:
	for genre: String in GENRES:
		var player := await make_character(add_model(), genre)
		var preset := Addon.path("presets/%s.ron" % genre.to_snake_case())
		var wanted := RustCharacterController.new()
		wanted.add_child(RustCharacterCamera.new())
		wanted.apply_preset(load(preset))
		for setting: String in ["acceleration", "jump_height", "walk_speed", "movement_plane"]:
			check_equal(player.get(setting), wanted.get(setting), genre + " " + setting)
		check_equal(player.get_node("Camera").mode, wanted.get_child(0).mode, genre + " camera")
		check_equal(player.get_child_count(), 4, genre + " parts")
		wanted.free()


func test_the_collider_fits_any_units_and_scale() -> void:
	for case: Array in [
		[sample, 0.5], [sample, 3.0], ["res://mixamo.glb", 1.0], ["res://z_up.glb", 1.0]
	]:
		var model := add_model(case[0])
		model.scale *= case[1]
		model.position = Vector3(3, 2, 1)
		var player := await make_character(model)
		var capsule: CapsuleShape3D = player.get_node("CollisionShape3D").shape
		var height: float = SAMPLE_HEIGHT * case[1]
		check(absf(capsule.height / height - 1) < 0.05, "%s: %s m tall" % [case, capsule.height])
		check(absf(capsule.radius / height - 0.17) < 0.02, "%s: radius %s" % [case, capsule.radius])
		check(player.get_node("Camera").camera_height < height, "%s: the camera's height" % [case])
		check_equal(player.transform, Transform3D(Basis(), Vector3(3, 2, 1)), "its place")
		check_equal(model.global_position, Vector3(3, 2, 1), "the model stays")


func test_a_model_saved_in_mid_air_is_measured_standing() -> void:
	var model := add_model()
	var skeleton: Skeleton3D = controls("Skeleton3D", model)[0]
	for bone in skeleton.get_bone_count():
		var bent := skeleton.get_bone_rest(bone).rotated_local(Vector3.RIGHT, 0.5)
		skeleton.set_bone_rest(bone, bent.translated(Vector3.UP * (0.4 if bone == 0 else 0.0)))
	var player := await make_character(model)
	var height: float = player.get_node("CollisionShape3D").shape.height
	check(absf(height - SAMPLE_HEIGHT) < 0.05, "%s m tall" % height)
	check_equal(player.position, Vector3.ZERO, "its feet")


func test_a_model_centred_on_its_origin_is_stood_on_its_feet() -> void:
	var holder: Node3D = add(Node3D.new())
	var model: Node3D = add(load(sample).instantiate(), holder)
	model.position.y = -0.9
	var player := await make_character(holder)
	check(absf(player.position.y + 0.9) < 0.03, "the origin is at %s" % player.position)
	check_equal(holder.global_position, Vector3.ZERO, "the model stays")


func test_clip_files_that_are_selected_with_the_model_become_its_sources() -> void:
	var files := ["res://mixamo.glb", "res://tall.glb", "res://moves/bare_clips.glb"]
	var instances := files.map(add_model)
	var before := save()
	await select(instances[0])
	instances.map(EditorInterface.get_selection().add_node)
	await settle()
	check(button("Make Character").visible, "the menu is offered")
	button("Make Character").get_popup().index_pressed.emit(0)
	await settle()
	check_equal(level.get_child_count(), 1, "nodes in the level")
	var sources: Array = instances[1].get_node("../Animator").clip_sources
	check_equal(sources, [load(files[0]), load(files[2])], "the sources")
	await undo()
	check_equal(save(), before, "undone")


func test_undo_and_redo_restore_the_file() -> void:
	var model := add_model()
	# The name is one that the character's own parts have.
	model.name = "Camera"
	model.rotation.y = 1.0
	add(Marker3D.new(), model)
	add(Node.new())
	var before := save()
	await make_character(model, "Side View")
	var after := save()
	check("RustCharacterController" in after and "Marker3D" in after, after)
	for repeat in 2:
		await undo()
		check_equal(save(), before, "undone")
		await undo(true)
		check_equal(save(), after, "redone")


func test_nothing_generated_is_saved() -> void:
	await make_character(add_model())
	var saved := save()
	await reopen()
	var player: RustCharacterController = level.get_node("Player")
	add(RustCharacterDebugOverlay.new(), player).free()
	for node: Node in player.get_children() + [player]:
		await select(node)
	await settle(40)
	check_equal(
		[player.walk_speed, player.run_speed, player.crouch_speed], [0.0, 0.0, 0.0], "speeds"
	)
	check_equal(save(), saved, "saved again")
	check_equal(saved.count("[node "), 6, "nodes")
	check_equal(saved.count("[sub_resource "), 1, "resources")
	for word: String in [
		"_speed", "tree_root", "parameters/", "libraries", "top_level", "Camera3D"
	]:
		check(word not in saved, "%s is in\n%s" % [word, saved])


func test_the_menu_is_only_for_a_loose_model() -> void:
	var model := add_model()
	await select(level)
	button("Make Character").get_popup().index_pressed.emit(0)
	check_equal(level.get_children(), [model], "the root is refused")
	var player := await make_character(model)
	for node: Node in [player, model, add(MeshInstance3D.new())]:
		await select(node)
		check(not button("Make Character").visible, "offered for " + node.name)


func test_a_model_of_an_inherited_scene_is_left_alone() -> void:
	add_model().name = "Hero"
	save()
	var heir := '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n' % path
	path = "res://heir.tscn"
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_string(heir + '[node name="Heir" instance=ExtResource("1")]\n')
	file.close()
	await reopen()
	check(await make_character(level.get_node("Hero")) == null, "the inherited model is refused")
	check(await make_character(add_model()) != null, "the scene's own is not")
	save()
